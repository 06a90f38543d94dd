/** What this browser keeps: analyses in localStorage, which writes at once, and small files in IndexedDB. */
import type { Analysis } from "./analysis";

const VERSION = 1;
const PREFIX = "leverline.workbench.";
const CURRENT = `${PREFIX}current`;
const DATABASE = "leverline.workbench";
const FILES = "files";
const MOST_FILES = 5;
const MOST_UNDECIDED = 5;
export const LARGEST_KEPT_MB = 25;

export interface Saved {
  version: typeof VERSION;
  id: string;
  fileKey: string;
  fileName: string;
  savedAt: number;
  analysis: Analysis;
  /** Decisions taken back, as JSON, so that another tab can tell them from ones that it alone has seen. */
  withdrawn: string[];
}

/** What storage refused. It lasts as long as the page, so that opening another file still loses nothing. */
const unstored = new Map<string, Saved>();

export const hasUnstoredDecisions = (): boolean =>
  [...unstored.values()].some(({ analysis }) => analysis.decisions.length > 0);

const savedKey = (id: string): string => PREFIX + id;

/** Where storage is blocked, even looking at it throws. */
function attempt<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}

export function readSaved(id: string): Saved | null {
  const saved = attempt(() => JSON.parse(localStorage.getItem(savedKey(id)) ?? "null"));
  return saved?.version === VERSION && Array.isArray(saved.analysis?.decisions) ? saved : null;
}

const ourKeys = (): string[] =>
  attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];

/** The newest first. */
export const listSaved = (): Saved[] =>
  ourKeys()
    .flatMap((key) => readSaved(key.slice(PREFIX.length)) ?? [])
    .filter(({ id }) => !unstored.has(id))
    .concat(...unstored.values())
    .sort((a, b) => b.savedAt - a.savedAt);

export type Trouble = "full" | "blocked";

/** Returns what stood in the way, if anything did. */
export function writeSaved(saved: Omit<Saved, "version" | "savedAt">): Trouble | null {
  const entry: Saved = { ...saved, version: VERSION, savedAt: Date.now() };
  try {
    localStorage.setItem(savedKey(saved.id), JSON.stringify(entry));
    unstored.delete(saved.id);
    return null;
  } catch (error) {
    unstored.set(saved.id, entry);
    return (error as Error).name === "QuotaExceededError" ? "full" : "blocked";
  }
}

export const noteInThisTab = (id: string): unknown => attempt(() => sessionStorage.setItem(CURRENT, id));

/** What this tab was working on before it was reloaded. */
export const savedInThisTab = (): Saved | null =>
  readSaved(attempt(() => sessionStorage.getItem(CURRENT)) ?? "");

/** Null where the browser refuses: a file that is not kept is simply asked for again. */
async function withFiles<T>(use: (files: IDBObjectStore) => IDBRequest<T>): Promise<T | null> {
  try {
    const database = await new Promise<IDBDatabase>((resolve, reject) => {
      const opening = indexedDB.open(DATABASE, VERSION);
      opening.onupgradeneeded = () => opening.result.createObjectStore(FILES);
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
    });
    return await new Promise<T>((resolve, reject) => {
      const transaction = database.transaction(FILES, "readwrite");
      const request = use(transaction.objectStore(FILES));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    }).finally(() => database.close());
  } catch {
    return null;
  }
}

/** Keeps the bytes, as a stored File may only point at the disk. Says whether they are kept. */
export async function keepFile(key: string, file: File): Promise<boolean> {
  const bytes = file.size <= LARGEST_KEPT_MB * 1e6 && (await file.arrayBuffer().catch(() => null));
  const isKept = !!bytes && (await withFiles((files) => files.put(bytes, key))) !== null;
  await tidy();
  return isKept;
}

export async function keptFile({ fileKey, fileName }: Saved): Promise<File | null> {
  const bytes = await withFiles<ArrayBuffer | undefined>((files) => files.get(fileKey));
  return bytes ? new File([bytes], fileName) : null;
}

/** Old analyses go only if they hold no decision. Files go once no recent analysis is of them. */
async function tidy(): Promise<void> {
  const undecided = listSaved().filter(({ analysis }) => analysis.decisions.length === 0);
  for (const { id } of undecided.slice(MOST_UNDECIDED)) forget(id);
  const keys = (await withFiles((files) => files.getAllKeys())) ?? [];
  const wanted: IDBValidKey[] = [...new Set(listSaved().map((saved) => saved.fileKey))].slice(0, MOST_FILES);
  for (const key of keys) if (!wanted.includes(key)) await withFiles((files) => files.delete(key));
}

function forget(id: string): void {
  unstored.delete(id);
  attempt(() => localStorage.removeItem(savedKey(id)));
}

export async function eraseSaved(id?: string): Promise<void> {
  for (const each of id ? [id] : [...unstored.keys(), ...ourKeys().map((key) => key.slice(PREFIX.length))])
    forget(each);
  await tidy();
}
