/** Which file is being worked on, and every way of opening another. Nothing is given up until that succeeds. */
import { type EngineError, engine, isCancelled } from "../../engine/client";
import { type Analysis, forWholeFile, newAnalysis, type Setting, withSetting } from "./analysis";
import type { Seen } from "./answers";
import { Keeper } from "./keeper";
import { counted, type Notice, notices } from "./notices";
import { Observable } from "./observable";
import { fileFor, overruled, type Plan, savedFor } from "./plan";
import { type AskOptions, python } from "./python";
import { eraseSaved, keptFile, listSaved, noteInThisTab, readSaved, type Saved } from "./storage";
import { type FileFaults, Work } from "./work";

/** For a larger file the first model is only offered: a wrong guess would cost a pass over it. */
export const LARGEST_READ_UNASKED = 10e6;

export const chooseFile = (): void => document.querySelector<HTMLInputElement>("[data-open]")?.click();

const isAnalysisFile = (file: File): boolean => /\.json$/i.test(file.name);

class Desk extends Observable implements FileFaults {
  work: Work | null = null;
  /** The name of the file that is on its way. */
  opening: string | null = null;
  /** The formula as it is being typed; null when the field shows the analysis's own. */
  draft: string | null = null;
  /** Entered while the file was still opening. */
  private entered: string | null = null;
  /** An analysis that waits for its data. */
  private awaited: { name: string; plan: Plan } | null = null;
  /** The work to go back to, should the new file fail further in. */
  private previous: Work | null = null;
  private attempt = new AbortController();
  private unsubscribe = () => {};

  /** A data file, a saved analysis, or one of each. */
  open(files: File[]): void {
    const [json, data] = [files.find(isAnalysisFile), files.find((file) => !isAnalysisFile(file))];
    const first = data ?? json;
    if (!first) return;
    void this.attempting(first, async (options) => {
      const given = json && (await python.ask<Analysis>(json, "saved_analysis", {}, options));
      if (data) return this.load(data, given ? { given } : this.planFor(data), options);
      if (given) await this.findData(given, options);
    });
  }

  openExample(name: string, formula: string): void {
    const fileName = `${name}.csv`;
    void this.attempting({ name: fileName }, async (options) => {
      const bytes = await engine.call<Uint8Array<ArrayBuffer>>("workbench.example", { name });
      await this.load(new File([bytes], fileName), { formula }, options);
    });
  }

  resume(saved: Saved): void {
    void this.attempting({ name: saved.fileName }, async (options) => {
      const file = this.work?.keeper.fileKey === saved.fileKey ? this.work.file : await keptFile(saved);
      if (file) return this.load(file, { saved }, options);
      const kept = `its model and ${counted(saved.analysis.decisions.length, "decision")} are kept`;
      this.await(
        saved.fileName,
        { saved },
        `Choose ${saved.fileName} again to go on: ${kept}, but not the file.`,
      );
    });
  }

  /** Overrules a guess. Another sheet or other names make another table, with an analysis of its own. */
  reread(option: string, column: string | null, setting: Setting): void {
    const { work } = this;
    if (!work) return;
    if (column !== null) {
      work.edit({ reading: withSetting(work.analysis.reading, option, column, setting) });
      return;
    }
    void this.attempting(work.file, async (options) => {
      const { reading, isSameTable } = await overruled(work, option, setting, options);
      if (isSameTable) return work.edit({ reading });
      const note = work.analysis.decisions.length
        ? "Your decisions stay with the table that you made them on."
        : "";
      await this.load(
        work.file,
        { reading: forWholeFile(reading), isAnyOfSheet: option === "sheet", note },
        options,
      );
    });
  }

  type(draft: string | null): void {
    this.draft = draft;
    this.changed();
  }

  fit(formula: string): void {
    this.type(formula);
    if (this.opening) this.entered = formula;
    else this.work?.edit({ formula });
  }

  /** A change made by clicking. */
  propose(formula: string): void {
    if (this.work && this.work.file.size <= LARGEST_READ_UNASKED) this.fit(formula);
    else this.type(formula);
  }

  travel(direction: "undo" | "redo"): void {
    this.draft = null;
    this.work?.travel(direction);
  }

  /** Erases one stored analysis, or all. Work on it is closed, or the next edit would store it again. */
  async erase(id?: string): Promise<void> {
    const isClosing = !id || id === this.work?.keeper.id;
    if (isClosing) {
      this.attempt.abort();
      this.work?.setActive(false);
    }
    await eraseSaved(id);
    if (isClosing) {
      [this.opening, this.draft, this.previous, this.awaited] = [null, null, null, null];
      notices.clear("opening", "file", "model", "storage", "tabs");
      this.adopt(null);
    }
    this.changed();
  }

  /** Another tab has written to storage. */
  storageChanged(): void {
    const { work } = this;
    if (work?.analysis.decisions.length && !work.keeper.trouble && !readSaved(work.keeper.id))
      notices.post("tabs", {
        text: "Another tab erased the stored copy of this analysis. Your next change stores it again.",
      });
    work?.followOtherTabs();
    this.changed();
  }

  unreadable(work: Work, error: EngineError): void {
    if (!work.analysis.decisions.length) void eraseSaved(work.keeper.id);
    this.draft = null;
    this.adopt(this.previous);
    this.failed(work.file, error);
  }

  changedFile(file: File, analysis: Analysis, error: EngineError): void {
    notices.post("file", { text: error.message, isProblem: true, remedy: this.carrying(file, analysis) });
  }

  private carrying(file: File, analysis: Analysis): Notice["remedy"] {
    const carry = async (options: AskOptions) => {
      const args = { analysis, name: file.name };
      const carried = await python.ask<{ analysis: Analysis; matches: string[] }>(
        file,
        "carry_over",
        args,
        options,
      );
      await this.load(file, { given: carried.analysis, note: carried.matches.join("\n") }, options);
    };
    return { label: "Carry the decisions over", run: () => void this.attempting(file, carry) };
  }

  /** Only the newest attempt counts: an older one's questions never settle. */
  private async attempting(
    file: { name: string },
    steps: (options: AskOptions) => Promise<void>,
  ): Promise<void> {
    this.attempt.abort();
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    [this.opening, this.draft, this.entered] = [file.name, null, null];
    notices.clear("opening");
    this.changed();
    python.overtake();
    try {
      await steps({ signal, task: `Opening ${file.name}` });
    } catch (error) {
      if (signal.aborted) return;
      this.draft = null;
      this.failed(file, error as EngineError);
    }
    if (signal.aborted) return;
    this.opening = null;
    this.changed();
  }

  private failed(file: { name: string }, error: EngineError): void {
    const still = this.work ? ` Your work on ${this.work.file.name} is as it was.` : "";
    if (isCancelled(error)) {
      notices.post("opening", { text: `Stopped opening ${file.name}.${still}` });
      return;
    }
    const plainQuotes = (whole: File) => (options: AskOptions) =>
      this.load(whole, { reading: { quotes: false } }, options);
    const remedy =
      file instanceof File && !isAnalysisFile(file) && error.message.includes("quote")
        ? { label: "Read quotes as plain text", run: () => void this.attempting(file, plainQuotes(file)) }
        : undefined;
    notices.post("opening", {
      text: `Could not open ${file.name}. ${error.message}${still}`,
      isProblem: true,
      remedy,
    });
  }

  private await(name: string, plan: Plan, text: string): void {
    this.awaited = { name, plan };
    notices.post("opening", { text, remedy: { label: "Choose the file", run: chooseFile } });
  }

  /** The file may have been renamed, so an awaited analysis is tried on it unless another file is plainly meant. */
  private planFor(file: File): Plan {
    const { awaited } = this;
    this.awaited = null;
    return awaited && (awaited.name === file.name || awaited.plan.given) ? awaited.plan : {};
  }

  private async findData(given: Analysis, options: AskOptions): Promise<void> {
    const { name } = given.file;
    const file = await fileFor(given, this.work);
    if (file) return this.load(file, { given }, options);
    this.await(
      name,
      { given },
      `This analysis holds no data. Choose ${name || "its data file"} to go with it.`,
    );
  }

  private async load(file: File, plan: Plan, options: AskOptions): Promise<void> {
    const { key } = await python.mount(file, options);
    const saved = savedFor(key, plan);
    const known = plan.given ?? saved?.analysis;
    const reading = known?.reading ?? plan.reading ?? {};
    const seen = await python.ask<Seen>(file, "look", { reading }, options);
    if (plan.given) {
      try {
        await python.ask(file, "confirm", { analysis: plan.given }, options);
      } catch (error) {
        if ((error as EngineError).details.type !== "ChangedFileError") throw error;
        return this.changedFile(file, plan.given, error as EngineError);
      }
    }
    const first = { reading, formula: plan.formula ?? seen.formula, id_column: seen.id_column };
    const analysis = { ...(known ?? newAnalysis(file.name, first)) };
    analysis.formula = this.entered ?? analysis.formula;
    const isWanted = this.entered !== null || plan.saved || plan.given || analysis.decisions.length > 0;

    notices.clear("file", "model", "tabs");
    const namesake = listSaved().find(
      (each) => each.fileName === file.name && each.analysis.decisions.length,
    );
    if (plan.note) notices.post("file", { text: plan.note });
    else if (!known && namesake && namesake.fileKey !== key) {
      const made = counted(namesake.analysis.decisions.length, "decision");
      const text = `This is not the ${file.name} on which you made ${made}. Those are kept, and not applied here.`;
      notices.post("file", { text, remedy: this.carrying(file, namesake.analysis) });
    }
    if (this.work?.shown) this.previous = this.work;
    const work = new Work({ file, seen, keeper: new Keeper(file, key, saved) }, analysis, this);
    this.adopt(work);
    if (!analysis.formula)
      notices.post("model", {
        text: "No column holds numbers, so there is nothing to model. Check how the file was read.",
        isProblem: true,
      });
    else if (isWanted || file.size <= LARGEST_READ_UNASKED) void work.evaluate();
  }

  private adopt(work: Work | null): void {
    this.work?.setActive(false);
    this.unsubscribe();
    this.work = work;
    if (work) {
      work.setActive(true);
      noteInThisTab(work.keeper.id);
      this.unsubscribe = work.subscribe(() => {
        if (work.shown) this.previous = null;
        if (work.isCurrent && !this.opening && this.draft === work.analysis.formula) this.draft = null;
        this.changed();
      });
      if (work.shown && !work.isCurrent) void work.evaluate();
    }
    this.changed();
  }
}

export const desk = new Desk();
