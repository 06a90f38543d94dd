/** One file and its analysis. The page edits the document, and Python evaluates it. */
import type { EngineError } from "../../engine/client";
import { History } from "../../ui/history";
import { type Analysis, type Choice, type Decision, isSame, type Reading } from "./analysis";
import type { Picked, Results, Seen } from "./answers";
import type { Keeper } from "./keeper";
import { notices } from "./notices";
import { Observable } from "./observable";
import { type AskOptions, python } from "./python";

/** A larger file is hashed only when something is exported, since that takes a pass over it. */
const LARGEST_HASHED_AT_ONCE = 200e6;

export interface Source {
  file: File;
  seen: Seen;
  keeper: Keeper;
}

/** Faults that only opening a file, this one afresh or the one before, can mend. */
export interface FileFaults {
  unreadable(work: Work, error: EngineError): void;
  changedFile(file: File, analysis: Analysis, error: EngineError): void;
}

let opened = 0;

export class Work extends Observable {
  /** Tells one opening from another, even of the same analysis. */
  readonly serial = ++opened;
  readonly file: File;
  readonly keeper: Keeper;
  readonly history: History<Analysis>;
  seen: Seen;
  /** The last analysis that could be evaluated. All figures and tables are of this one. */
  shown: { analysis: Analysis; results: Results } | null = null;
  isFitting = false;
  /** Null stands for the most influential row. */
  picked: Picked | null = null;
  /** Counts the times that stopped work was resumed. */
  resumed = 0;
  /** Outside the history, so that learning it is neither an edit nor a reason to evaluate again. */
  private sha256: string | null;
  private isConfirmed = false;
  private seenWith: Reading;
  private evaluation = new AbortController();
  private isActive = false;

  constructor(
    { file, seen, keeper }: Source,
    analysis: Analysis,
    private faults: FileFaults,
  ) {
    super();
    [this.file, this.seen, this.keeper] = [file, seen, keeper];
    this.history = new History({ ...analysis, file: { name: file.name, sha256: null } } as Analysis);
    this.sha256 = analysis.file.sha256;
    this.seenWith = analysis.reading;
  }

  get analysis(): Analysis {
    return this.history.present;
  }

  /** The analysis as it is stored. */
  private get document(): Analysis {
    return { ...this.analysis, file: { name: this.file.name, sha256: this.sha256 } };
  }

  get isCurrent(): boolean {
    return this.shown?.analysis === this.analysis;
  }

  /** Work that is set aside still stores a decision that was on its way, but evaluates nothing. */
  setActive(isActive: boolean): void {
    this.isActive = isActive;
    if (!isActive) this.evaluation.abort();
  }

  /** A question about the analysis on show. */
  ask<T>(name: string, args: object, options?: AskOptions): Promise<T> {
    return python.ask(this.file, name, { analysis: this.shown?.analysis, ...args }, options);
  }

  export(kind: string, task: string): Promise<Uint8Array<ArrayBuffer>> {
    const args = { analysis: this.analysis, kind, sha256: this.sha256 };
    const exported = this.ask<Uint8Array<ArrayBuffer>>("export", args, { task, keepsName: true });
    exported.catch((error) => this.noticeChangedFile(error));
    return exported;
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
    this.settle();
  }

  async decide(choices: Choice[]): Promise<void> {
    const args = { analysis: this.analysis, choices };
    const added = await this.ask<Decision[]>("decide", args, { task: "Applying the decision" });
    const rows = choices[0]?.rows;
    if (rows) this.picked = { rows };
    this.edit(({ decisions }) => ({ decisions: [...decisions, ...added] }));
  }

  travel(direction: "undo" | "redo"): void {
    this.followOtherTabs();
    this.history[direction]();
    this.settle();
  }

  pick(picked: Picked | null): void {
    this.picked = picked;
    this.changed();
  }

  resume(): void {
    this.resumed++;
    if (this.isCurrent) this.changed();
    else void this.evaluate();
  }

  followOtherTabs(): void {
    const news = this.keeper.fromOtherTabs(this.analysis);
    if (!news) return;
    this.history.rewrite(news.change);
    if (!news.isStoredWhole) this.keeper.save(this.document);
    void this.evaluate();
  }

  async evaluate(): Promise<void> {
    if (!this.isActive) return;
    this.evaluation.abort();
    this.evaluation = new AbortController();
    const options = { signal: this.evaluation.signal, task: "Fitting" };
    const { analysis, file } = this;
    this.isFitting = true;
    notices.clear("model");
    this.changed();
    try {
      const { reading } = analysis;
      const seen = isSame(reading, this.seenWith)
        ? this.seen
        : await python.ask<Seen>(file, "look", { reading }, options);
      const results = await python.ask<Results>(file, "analyse", { analysis }, options);
      const isFirst = !this.shown;
      [this.seen, this.seenWith, this.shown] = [seen, reading, { analysis, results }];
      if (this.picked && "box" in this.picked) this.picked = null;
      this.history.endGesture();
      this.isFitting = false;
      if (isFirst) this.store();
      void this.confirm();
    } catch (error) {
      this.isFitting = false;
      this.refuse(error as EngineError);
    }
    this.changed();
  }

  private settle(): void {
    this.store();
    void this.evaluate();
  }

  /** What another tab has stored meanwhile is taken in first, so that it is never written over. */
  private store(): void {
    this.followOtherTabs();
    this.keeper.save(this.document);
  }

  private refuse(error: EngineError): void {
    const attempted = this.document;
    if (error.kind === "cancelled" || error.kind === "crashed") {
      const cause = error.kind === "crashed" ? error.message : "Stopped before the model was fitted.";
      const remedy = { label: "Fit again", run: () => this.resume() };
      notices.post("model", {
        text: `${cause} Your decisions are kept.`,
        isProblem: error.kind === "crashed",
        remedy,
      });
      return;
    }
    this.history.cancelGesture();
    if (this.isCurrent) this.store();
    const { type } = error.details;
    if (type === "UnreadableFileError" && !this.shown) this.faults.unreadable(this, error);
    else if (type === "ChangedFileError") this.faults.changedFile(this.file, attempted, error);
    else {
      const still = this.isCurrent ? `\nThe results below are still those of ${this.analysis.formula}.` : "";
      notices.post("model", { text: error.message + still, isProblem: true });
    }
  }

  /** Once the results are up: keeps the file, and learns its hash or finds that it is not the saved one. */
  private async confirm(): Promise<void> {
    await this.keeper.keepFile();
    this.changed();
    if (this.isConfirmed || this.file.size > LARGEST_HASHED_AT_ONCE) return;
    const options = { urgency: "last", task: "Hashing the file", signal: this.evaluation.signal } as const;
    try {
      this.sha256 = await this.ask<string>("confirm", { analysis: this.document }, options);
      this.isConfirmed = true;
      this.store();
    } catch (error) {
      this.noticeChangedFile(error as EngineError);
    }
  }

  private noticeChangedFile(error: EngineError): void {
    if (error.details.type === "ChangedFileError") this.faults.changedFile(this.file, this.document, error);
  }
}
