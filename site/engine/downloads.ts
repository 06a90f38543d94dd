/** The runtime's files, fetched once for all the engines of a page, and unpacked as they arrive. */

import { siteAddress } from "../location/addresses";
import { embeddedAsset } from "../location/embedded";
import { compression } from "./compression";
import type { Asset } from "./protocol";

const STALL_MS = 20_000;
const INTERRUPTED = IS_OFFLINE_FILE
  ? "This copy of Leverline was cut short or damaged. Download or copy the file again."
  : "Python could not be downloaded. Check your connection.";

/** A failed download, in words for the visitor. */
class DownloadError extends Error {}

interface Download {
  loaded: number;
  /** Aborts the transfer. Gone once it has ended. */
  transfer?: AbortController;
  content?: Promise<unknown>;
  hasFailed?: boolean;
}

const downloads = new Map<string, Download>();
export const downloadWatchers = new Set<() => void>();
let stallTimer: ReturnType<typeof setTimeout> | undefined;

const asset = (name: string) => RUNTIME.assets[name] as Asset;

export function bytesOf(names: Iterable<string>): { loaded: number; total: number } {
  let loaded = 0;
  let total = 0;
  for (const name of names) {
    loaded += downloads.get(name)?.loaded ?? 0;
    total += asset(name).size[compression()];
  }
  return { loaded, total };
}

/** One timer serves all transfers, because a server may starve one of them while it sends another. */
function noteActivity(): void {
  clearTimeout(stallTimer);
  stallTimer = setTimeout(() => {
    const stalled = new DownloadError("The download of Python has stalled. Check your connection.");
    for (const { transfer } of downloads.values()) transfer?.abort(stalled);
  }, STALL_MS);
  for (const watcher of downloadWatchers) watcher();
}

async function open(name: string, download: Download, isRetry: boolean): Promise<Response> {
  const file = `${asset(name).stem}.${compression()}`;
  const options = { signal: download.transfer?.signal, cache: isRetry ? "reload" : "default" } as const;
  const response = await (IS_OFFLINE_FILE
    ? embeddedAsset(file)
    : fetch(siteAddress(`assets/${file}`), options));
  if (response.status === 404) {
    throw new DownloadError("This page is from an earlier release of Leverline. Reload it.");
  }
  if (!response.ok || !response.body) throw new DownloadError(INTERRUPTED);
  const counter = new TransformStream({
    transform(chunk, output) {
      download.loaded += chunk.length;
      noteActivity();
      output.enqueue(chunk);
    },
  });
  const unpacker = new DecompressionStream(compression() as CompressionFormat);
  const body = response.body.pipeThrough(counter).pipeThrough(unpacker);
  // compileStreaming insists on this type, and the other readers ignore it.
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
}

/** An asset's content, as `read` makes it. Rejects with a message for the visitor; a later call tries again. */
export function download<T>(name: string, read: (response: Response) => Promise<T>): Promise<T> {
  const earlier = downloads.get(name);
  if (earlier && !earlier.hasFailed) return earlier.content as Promise<T>;
  const transfer = new AbortController();
  const entry: Download = { loaded: 0, transfer };
  downloads.set(name, entry);
  const content = open(name, entry, earlier !== undefined)
    .then(read)
    .catch((error) => {
      entry.hasFailed = true;
      entry.loaded = 0;
      const cause = transfer.signal.reason ?? error;
      if (cause instanceof DownloadError) throw cause;
      const isRefused = cause instanceof WebAssembly.CompileError;
      throw new DownloadError(isRefused ? "This browser cannot run Python here." : INTERRUPTED);
    })
    .finally(() => {
      entry.transfer = undefined;
    });
  entry.content = content;
  noteActivity();
  return content;
}

/** Resolves when no more than `margin` bytes of these assets are still to come. */
export function nearlyDownloaded(names: string[], margin: number): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      const { loaded, total } = bytesOf(names);
      if (total - loaded > margin) return;
      downloadWatchers.delete(check);
      resolve();
    };
    downloadWatchers.add(check);
    check();
  });
}
