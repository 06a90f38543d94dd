/** One file and its analysis. The page edits the document, and Python evaluates it. */

import type { DecisionRequest, Overview, Proof, ReadOptions, Results } from "../../engine/generated";
import { detailsOf, type EngineError } from "../../engine/replies";
import { Observable } from "../../state/observable";
import { History } from "../../ui/history";
import { type Analysis, type Decision, isSame, keyOf, without } from "./analysis";
import type { Autosave } from "./autosave";
import type { FileCopies } from "./copies";
import type { Notices } from "./notices";
import type { ArgsOnFile, JobOptions, OnFile, Python, ResultOf, Taking } from "./python";
import type { AnalysisStore, FileFacts } from "./storage";

/** For a larger file the first model is only offered: a wrong guess would cost a pass over it. */
export const LARGEST_READ_UNASKED = 10e6;
/** A larger file is hashed only when something is exported, since that takes a pass over it. */
const LARGEST_HASHED_AT_ONCE = 200e6;

export type QueryName = Taking<{ path: string; analysis: unknown }>;
export type QueryArgs<Name extends QueryName> = Omit<ArgsOnFile<Name>, "analysis">;
export type ExportKind = QueryArgs<"export">["kind"];
export type Selection = QueryArgs<"inspect">["pick"];

export const PANELS = {
  findings: "Findings",
  figures: "Figures",
  proof: "Proof",
  groups: "Groups",
  coefficients: "Coefficients",
  both: "Both ways",
  rows: "All rows",
  export: "Export",
};
export type Panel = keyof typeof PANELS;

/** How far the rows that overturn the `goal` have been removed. */
export interface Replaying {
  goal: string;
  step: number;
  isPlaying?: boolean;
}

export interface OpenedFile {
  file: File;
  overview: Overview;
  autosave: Autosave;
  example?: string;
}

export interface Services {
  readonly python: Python;
  readonly notices: Notices;
  readonly store: AnalysisStore;
  readonly copies: FileCopies;
}

/** Errors in the file itself, which the opener handles. */
export interface FileFaults {
  unreadable(work: Work, error: EngineError): void;
  changedFile(file: File, analysis: Analysis, error: EngineError): void;
}

export class Work extends Observable {
  /** A key for components: it differs even between two openings of one analysis. */
  readonly serial = Math.random();
  readonly file: File;
  readonly autosave: Autosave;
  readonly history: History<Analysis>;
  overview: Overview;
  /** How long the copy of the file lasts. */
  copy: "none" | "tab" | "kept" = "none";
  /** The last analysis that could be evaluated. All figures and tables are of this one. */
  shown: { analysis: Analysis; results: Results } | null = null;
  isFitting = false;
  /** Null stands for what the verdict is about. */
  selection: Selection | null = null;
  panel: Panel = "findings";
  /** How the proof's panel opens. */
  replay: Replaying = { goal: "significance", step: 0 };
  /** The tightest proof of each question. They are kept here, since cancelling restarts Python. */
  readonly proofs = new WeakMap<Analysis, Record<string, { proof: Proof; effort: number }>>();
  /** Counts the times that stopped work was resumed. */
  resumed = 0;
  /** Outside the history, so that learning it is neither an edit nor a reason to evaluate again. */
  private sha256: string | null;
  /** Each decision with its rows' ids from the present id column, by key. It is outside the history too. */
  private identified = new Map<string, Decision>();
  private confirmedWith?: { id_column?: string | null };
  private example?: string;
  private overviewReading: ReadOptions;
  private evaluation = new AbortController();
  private isActive = false;

  constructor(
    { file, overview, autosave, example }: OpenedFile,
    analysis: Analysis,
    private services: Services,
    private faults: FileFaults,
  ) {
    super();
    [this.file, this.overview, this.autosave, this.example] = [file, overview, autosave, example];
    this.history = new History({ ...analysis, file: { name: file.name, sha256: null } } as Analysis);
    this.sha256 = analysis.file.sha256;
    this.overviewReading = analysis.reading;
  }

  get analysis(): Analysis {
    return this.history.present;
  }

  /** The analysis as it is stored. */
  private get document(): Analysis {
    const decisions = this.analysis.decisions.map((one) => this.identified.get(keyOf(one)) ?? one);
    return { ...this.analysis, decisions, file: { name: this.file.name, sha256: this.sha256 } };
  }

  get facts(): FileFacts {
    const { columns, notes } = this.overview.preview;
    return {
      sheet: notes.find(({ option }) => option === "sheet")?.value?.toString(),
      columns: columns.map(({ name }) => name),
      rows: this.shown?.results.ledger.read,
      modified: this.example ? undefined : this.file.lastModified,
      example: this.example,
    };
  }

  get isCurrent(): boolean {
    return this.shown?.analysis === this.analysis;
  }

  /** Inactive work still stores a decision that Python returns late, but evaluates nothing. */
  setActive(isActive: boolean): void {
    this.isActive = isActive;
    if (!isActive) this.evaluation.abort();
  }

  private callOnFile<Name extends OnFile>(name: Name, args: ArgsOnFile<Name>, options?: JobOptions) {
    return this.services.python.callOn(this.file, name, args, options);
  }

  /** Calls Python about the analysis on show. */
  call<Name extends QueryName>(
    name: Name,
    args: QueryArgs<Name>,
    options?: JobOptions,
  ): Promise<ResultOf<Name>> {
    const all = { ...args, analysis: this.shown?.analysis } as unknown as ArgsOnFile<Name>;
    return this.callOnFile(name, all, options);
  }

  export(kind: ExportKind, task: string): Promise<Blob> {
    const { analysis, sha256 } = this;
    const exported = this.callOnFile("export", { analysis, kind, sha256 }, { task, keepsName: true });
    const record = () => {
      // The report has the analysis attached.
      if (kind !== "analysis" && kind !== "report") return;
      this.autosave.markExported(analysis);
      if (this.isActive) this.save();
      this.changed();
    };
    exported.then(record, (error) => this.noticeChangedFile(error));
    return exported;
  }

  /** Whether a copy of the file outlives the tab. */
  async keepCopy(isKept: boolean): Promise<void> {
    this.copy = isKept ? "kept" : "none";
    this.changed();
    await this.services.copies.keep(this.autosave.fileKey, isKept ? this.file : null);
    await this.findCopy();
  }

  /** The edit is stored at once, and taken back if it turns a sound analysis into one that fails. */
  edit(change: Partial<Analysis> | ((analysis: Analysis) => Partial<Analysis>)): void {
    this.followOtherTabs();
    const next = { ...this.analysis, ...(typeof change === "function" ? change(this.analysis) : change) };
    const wasSound = this.isCurrent;
    if (isSame(next, this.analysis)) {
      if (!this.isFitting) void this.evaluate();
      return;
    }
    this.history.endGesture();
    this.history.step(next);
    if (!wasSound) this.history.endGesture();
    this.saveAndEvaluate();
  }

  /** `placing` is the index of an unplaced decision that the new one replaces. */
  async decide(choices: DecisionRequest[], placing?: number): Promise<void> {
    const { analysis } = this;
    const placed = placing === undefined ? undefined : analysis.unplaced?.[placing];
    const added = await this.callOnFile("decide", { analysis, choices }, { task: "Applying the decision" });
    const { rows, rule } = choices[0] ?? {};
    this.selection = rows ? { rows } : rule ? { rule } : this.selection;
    this.edit(({ decisions, unplaced }) => ({
      decisions: [...decisions, ...added],
      ...(placed && { unplaced: without(unplaced, placed, placing ?? 0) }),
    }));
  }

  async setFilter(rule: string): Promise<void> {
    try {
      if (rule) await this.callOnFile("check_rule", { reading: this.analysis.reading, rule });
      this.edit({ filter: rule || null });
    } catch (error) {
      this.services.notices.postError("model", error as EngineError);
    }
  }

  /** Reads the file another way. The decisions follow their records, and one undo takes it all back. */
  async reread(reading: ReadOptions, options: JobOptions): Promise<void> {
    const before = this.analysis;
    const { analysis, notes } = await this.callOnFile(
      "reread",
      { analysis: this.document, reading },
      options,
    );
    const rows = ({ decisions }: Analysis) => decisions.map((one) => one.rows ?? []);
    if (!isSame(rows(analysis), rows(before))) this.services.notices.post("file", { text: notes.join("\n") });
    this.selection = null;
    this.edit({ ...analysis, file: before.file });
  }

  travel(direction: "undo" | "redo"): void {
    this.followOtherTabs();
    this.history[direction]();
    this.saveAndEvaluate();
  }

  select(selection: Selection | null): void {
    this.selection = selection;
    this.changed();
  }

  showPanel(panel: Panel): void {
    this.panel = panel;
    this.changed();
  }

  resume(): void {
    this.resumed++;
    if (this.isCurrent && this.shown?.results.verdict) this.changed();
    else void this.evaluate();
  }

  followOtherTabs(): void {
    const merge = this.autosave.fromOtherTabs(this.analysis);
    if (!merge) return;
    this.history.rewrite(merge.change);
    if (!merge.isStoredWhole) this.autosave.save(this.document, this.facts);
    void this.evaluate();
  }

  async evaluate(): Promise<void> {
    if (!this.isActive) return;
    this.evaluation.abort();
    this.evaluation = new AbortController();
    let options: JobOptions = { signal: this.evaluation.signal, task: "Fitting" };
    const { analysis } = this;
    this.isFitting = true;
    this.services.notices.clear("model");
    this.changed();
    try {
      const { reading } = analysis;
      const overview = isSame(reading, this.overviewReading)
        ? this.overview
        : await this.callOnFile("look", { reading }, options);
      // While there is nothing else to look at, a large file's rows do not wait for its verdict.
      if (!this.shown && this.file.size > LARGEST_READ_UNASKED) {
        const results = await this.callOnFile("analyse", { analysis, with_verdict: false }, options);
        this.show(overview, analysis, results);
        // The record and the picture are quick, and go first.
        options = { ...options, task: "Checking the model", urgency: "later" };
      }
      this.show(overview, analysis, await this.callOnFile("analyse", { analysis }, options));
      this.isFitting = false;
      void this.confirm();
    } catch (error) {
      this.isFitting = false;
      this.reportFailure(error as EngineError);
    }
    this.changed();
  }

  private show(overview: Overview, analysis: Analysis, results: Results): void {
    const isFirst = !this.shown;
    const isOtherModel = this.shown?.analysis.formula !== analysis.formula;
    [this.overview, this.overviewReading, this.shown] = [overview, analysis.reading, { analysis, results }];
    if (this.selection && ("box" in this.selection || isOtherModel)) this.selection = null;
    this.history.endGesture();
    if (isFirst) {
      this.save();
      void this.holdFile();
    }
    this.changed();
  }

  private saveAndEvaluate(): void {
    this.save();
    void this.evaluate();
  }

  /** What another tab has stored meanwhile is taken in first, so that it is never written over. */
  save(): void {
    this.followOtherTabs();
    this.autosave.save(this.document, this.facts);
  }

  private reportFailure(error: EngineError): void {
    const attempted = this.document;
    if (error.kind === "cancelled" || error.kind === "crashed") {
      const cause =
        error.kind === "crashed"
          ? error.message
          : `Stopped before the model was ${this.isCurrent ? "checked" : "fitted"}.`;
      const remedies = [{ label: "Fit again", run: () => this.resume() }];
      this.services.notices.post("model", {
        text: `${cause} Your decisions are kept.`,
        isProblem: error.kind === "crashed",
        remedies,
      });
      return;
    }
    this.history.cancelGesture();
    if (this.isCurrent) this.save();
    if (detailsOf(error, "UnreadableFileError") && !this.shown) this.faults.unreadable(this, error);
    else if (detailsOf(error, "ChangedFileError")) this.faults.changedFile(this.file, attempted, error);
    else {
      const still = this.isCurrent
        ? `The results below are still those of ${this.analysis.formula}.`
        : undefined;
      this.services.notices.postError("model", error, still);
    }
  }

  private async holdFile(): Promise<void> {
    const { store, copies } = this.services;
    if (!this.example) await copies.holdInTab(this.autosave.fileKey, this.file);
    await this.findCopy();
    store.prune();
    await copies.prune(store.list());
  }

  private async findCopy(): Promise<void> {
    const [{ copies }, { fileKey }] = [this.services, this.autosave];
    this.copy = (await copies.isKept(fileKey)) ? "kept" : copies.outlastsReload(fileKey) ? "tab" : "none";
    this.changed();
  }

  /** Once the results are up: learns the file's hash and the decided rows' ids, or finds that it is another file. */
  private async confirm(): Promise<void> {
    const { id_column } = this.analysis;
    if (isSame(this.confirmedWith, { id_column }) || this.file.size > LARGEST_HASHED_AT_ONCE) return;
    const options = { urgency: "last", task: "Hashing the file", signal: this.evaluation.signal } as const;
    try {
      const { file, decisions } = await this.callOnFile("confirm", { analysis: this.document }, options);
      [this.sha256, this.confirmedWith] = [file.sha256, { id_column }];
      this.identified = new Map(decisions.map((one) => [keyOf(one), one]));
      this.save();
    } catch (error) {
      this.noticeChangedFile(error as EngineError);
    }
  }

  private noticeChangedFile(error: EngineError): void {
    if (detailsOf(error, "ChangedFileError")) this.faults.changedFile(this.file, this.document, error);
  }
}
