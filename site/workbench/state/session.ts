/** All the state of the page: the open file, the formula as it is typed, and the services that they use. */
import type { EngineError } from "../../engine/replies";
import { Observable } from "../../state/observable";
import { decisionCount } from "./analysis";
import { FileCopies } from "./copies";
import { withFormula } from "./family";
import { Notices } from "./notices";
import { Opener } from "./opener";
import { type ArgsOnFile, Python, type PythonEngine } from "./python";
import { AnalysisStore, type Browser } from "./storage";
import { LARGEST_READ_UNASKED, type Work } from "./work";

export type Change = ArgsOnFile<"recast">["change"];

export class Session extends Observable {
  readonly notices = new Notices();
  readonly python: Python;
  readonly store: AnalysisStore;
  readonly copies: FileCopies;
  readonly opener: Opener;
  work: Work | null = null;
  /** The formula as it is being typed; null when the field shows the analysis's own. */
  draft: string | null = null;
  /** Each click starts from the formula that the click before it made. */
  private clicks = Promise.resolve();
  private unsubscribe = () => {};

  constructor(engine: PythonEngine, browser: Browser) {
    super();
    this.python = new Python(engine);
    this.store = new AnalysisStore(browser);
    this.copies = new FileCopies(browser);
    this.opener = new Opener(this);
    this.opener.subscribe(() => this.changed());
  }

  /** Goes on with this tab's work after a reload. Says whether there was any. */
  async restore(): Promise<boolean> {
    await this.copies.migrate(this.store.list());
    const saved = this.store.current;
    if (saved && !this.work && !this.opener.name) this.opener.resume(saved);
    return !!(this.work || this.opener.name);
  }

  type(draft: string | null): void {
    this.draft = draft;
    this.changed();
  }

  fit(formula: string): void {
    const { work } = this;
    this.type(formula);
    if (this.opener.name) this.opener.formula = formula;
    else if (work) work.edit((analysis) => withFormula(analysis, formula, work.overview));
  }

  /** Changes a column's part in the model. A large file is not fitted until the visitor asks. */
  recast(work: Work, change: Change, column: string, other?: string): void {
    this.clicks = this.clicks
      .then(async () => {
        const args = {
          reading: work.analysis.reading,
          formula: this.draft ?? work.analysis.formula,
          column,
          change,
          other,
        };
        const formula = await this.python.callOn(work.file, "recast", args);
        if (this.work !== work) return;
        if (work.file.size <= LARGEST_READ_UNASKED) this.fit(formula);
        else this.type(formula);
      })
      .catch((error: EngineError) => this.notices.postError("model", error));
  }

  travel(direction: "undo" | "redo"): void {
    this.draft = null;
    this.work?.travel(direction);
  }

  /** Erases one stored analysis, or all. Work on it is closed, or the next edit would store it again. */
  async erase(id?: string): Promise<void> {
    const isClosing = !id || id === this.work?.autosave.id;
    if (isClosing) this.work?.setActive(false);
    if (id) this.store.erase(id);
    else this.store.eraseAll();
    // Close before anything is awaited, or a file opened meanwhile would be closed too.
    if (isClosing) {
      this.opener.reset();
      this.draft = null;
      this.notices.clear("opening", "file", "model", "storage", "tabs");
      this.show(null);
    }
    await this.copies.prune(id ? this.store.list() : []);
    this.changed();
  }

  /** Another tab has written to storage. */
  storageChanged(): void {
    const { work } = this;
    if (work && decisionCount(work.analysis) && !work.autosave.trouble && !this.store.read(work.autosave.id))
      this.notices.post("tabs", {
        text: "Another tab erased the stored copy of this analysis. Your next change stores it again.",
      });
    work?.followOtherTabs();
    this.changed();
  }

  show(work: Work | null): void {
    this.work?.setActive(false);
    this.unsubscribe();
    this.work = work;
    if (work) {
      work.setActive(true);
      this.store.setCurrent(work.autosave.id);
      this.unsubscribe = work.subscribe(() => {
        if (work.isCurrent && !this.opener.name && this.draft === work.analysis.formula) this.draft = null;
        this.changed();
      });
      if (work.shown && !(work.isCurrent && work.shown.results.verdict)) void work.evaluate();
    }
    this.changed();
  }
}
