/** Keeps one analysis in storage, and in step with any other tab that has it open. */
import type { Analysis, Decision } from "./analysis";
import { counted, notices } from "./notices";
import { keepFile, readSaved, type Saved, type Trouble, writeSaved } from "./storage";

const keyOf = (decision: Decision): string => JSON.stringify(decision);

const TROUBLES: Record<Trouble, string> = {
  full: "This browser’s storage is full",
  blocked: "This browser does not let the page store anything",
};

interface News {
  change(state: Analysis): Analysis;
  /** False if storage now lacks decisions that only this tab has. */
  isStoredWhole: boolean;
}

export class Keeper {
  readonly id: string;
  trouble: Trouble | null = null;
  /** Undefined until it has been tried. */
  isFileKept?: boolean;
  /** Every decision that this analysis has held. */
  private known: Set<string>;
  /** The stored decisions as this tab last saw them. */
  private lastSeen: string;

  constructor(
    private file: File,
    readonly fileKey: string,
    saved?: Saved,
  ) {
    this.id = saved?.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.known = new Set([...(saved?.withdrawn ?? []), ...(saved?.analysis.decisions.map(keyOf) ?? [])]);
    this.lastSeen = JSON.stringify(readSaved(this.id)?.analysis.decisions ?? []);
  }

  save(analysis: Analysis): void {
    const held = new Set(analysis.decisions.map(keyOf));
    for (const key of held) this.known.add(key);
    const withdrawn = [...this.known].filter((key) => !held.has(key));
    const { id, fileKey, file } = this;
    const trouble = writeSaved({ id, fileKey, fileName: file.name, analysis, withdrawn });
    if (!trouble) {
      this.lastSeen = JSON.stringify(analysis.decisions);
      notices.clear("storage");
    } else if (trouble !== this.trouble || held.size) {
      const text = `${TROUBLES[trouble]}, so your work will not survive a reload. Export the analysis to keep it.`;
      notices.post("storage", { text, isProblem: true });
    }
    this.trouble = trouble;
  }

  async keepFile(): Promise<void> {
    this.isFileKept ??= !this.trouble && (await keepFile(this.fileKey, this.file));
  }

  /**
   * What another tab has done since this one last looked, as a change to any state of the analysis.
   * A decision goes only if that tab took it back, never because that tab had not seen it.
   */
  fromOtherTabs(present: Analysis): News | null {
    const saved = readSaved(this.id);
    if (!saved || JSON.stringify(saved.analysis.decisions) === this.lastSeen) return null;
    const theirs = saved.analysis.decisions;
    this.lastSeen = JSON.stringify(theirs);
    const held = new Set(present.decisions.map(keyOf));
    const seenThere = new Set([...theirs.map(keyOf), ...saved.withdrawn]);
    for (const key of seenThere) this.known.add(key);
    const added = theirs.filter((decision) => !held.has(keyOf(decision)));
    const gone = saved.withdrawn.filter((key) => held.has(key));
    const unseenThere = present.decisions.filter((decision) => !seenThere.has(keyOf(decision)));

    const deeds = [
      ...(added.length ? [`made ${counted(added.length, "decision")}`] : []),
      ...(gone.length ? [`withdrew ${counted(gone.length, "decision")}`] : []),
    ];
    if (deeds.length)
      notices.post("tabs", { text: `Another tab ${deeds.join(" and ")}. This tab has followed.` });
    const replaced = new Set([...gone, ...added.map(keyOf)]);
    const merged = (state: Analysis) =>
      state === present
        ? [...theirs, ...unseenThere]
        : [...state.decisions.filter((decision) => !replaced.has(keyOf(decision))), ...added];
    return {
      change: (state) => ({ ...state, decisions: merged(state) }),
      isStoredWhole: !unseenThere.length,
    };
  }
}
