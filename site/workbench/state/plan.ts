/** Which analysis goes with a file, which file with an analysis, and which with another way of reading it. */
import { type Analysis, forWholeFile, isSame, type Reading, type Setting } from "./analysis";
import type { Seen } from "./answers";
import { type AskOptions, python } from "./python";
import { keptFile, listSaved, type Saved } from "./storage";
import type { Work } from "./work";

/** Where the analysis comes from. With none of these, it is the last one made of this file. */
export interface Plan {
  saved?: Saved;
  /** From a JSON file, or carried over. It becomes an analysis of its own, beside any made before. */
  given?: Analysis;
  reading?: Reading;
  /** Whether an analysis of the same sheet will do, whatever its other options. */
  isAnyOfSheet?: boolean;
  /** For a file that has no analysis yet. */
  formula?: string;
  note?: string;
}

/** The stored analysis to go on with, for the file whose quick fingerprint is `key`. */
export function savedFor(key: string, plan: Plan): Saved | undefined {
  if (plan.given) return undefined;
  const fits = ({ fileKey, analysis: { reading } }: Saved) =>
    fileKey === key &&
    (plan.isAnyOfSheet
      ? reading.sheet === plan.reading?.sheet
      : !plan.reading || isSame(forWholeFile(reading), plan.reading));
  const stored = listSaved();
  return [...stored.filter(({ id }) => id === plan.saved?.id), ...stored].find(fits);
}

/** The data of an analysis from a JSON file, if they are open or stored. */
export async function fileFor(given: Analysis, work: Work | null): Promise<File | null | undefined> {
  const { name, sha256 } = given.file;
  const twin = sha256 ? listSaved().find(({ analysis }) => analysis.file.sha256 === sha256) : undefined;
  const isCurrent = twin ? twin.fileKey === work?.keeper.fileKey : !name || work?.file.name === name;
  return isCurrent ? work?.file : twin && keptFile(twin);
}

/** The reading with one guess about the whole file overruled, and whether that leaves the same columns. */
export async function overruled(
  work: Work,
  option: string,
  setting: Setting,
  options: AskOptions,
): Promise<{ reading: Reading; isSameTable: boolean }> {
  const current = work.analysis.reading;
  const look = (reading: Reading) =>
    python.ask<Seen>(work.file, "look", { reading: forWholeFile(reading) }, options);
  const { [option]: earlier, ...others } = option === "sheet" ? { sheet: current.sheet as Setting } : current;
  // Going back to the guess must lead to the analysis that was made under it.
  const guessed = earlier === undefined ? null : await look(others).catch(() => null);
  const isGuess = guessed?.preview.notes.some((note) => note.option === option && note.value === setting);
  const reading = isGuess ? others : { ...others, [option]: setting };
  const names = ({ preview }: Seen) => preview.columns.map(({ name }) => name);
  return { reading, isSameTable: option !== "sheet" && isSame(names(await look(reading)), names(work.seen)) };
}
