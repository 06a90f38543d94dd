/** The visitor's files, read by Python straight from disk, so that their size costs no memory. */

import type { PyodideAPI } from "pyodide";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

interface Stream {
  node: { contents: Blob };
  ahead?: { start: number; bytes: Uint8Array };
}

/** Each read of a Blob is a round trip to another process, and Python reads in small pieces. */
const READ_AHEAD = 4 << 20;

let mounts = 0;

function read(stream: Stream, heap: Int8Array, offset: number, length: number, position: number): number {
  const blob = stream.node.contents;
  if (position >= blob.size) return 0;
  let { ahead } = stream;
  const end = Math.min(position + length, blob.size);
  if (!ahead || position < ahead.start || end > ahead.start + ahead.bytes.length) {
    const isSequential = ahead && position >= ahead.start && position <= ahead.start + ahead.bytes.length;
    const slice = blob.slice(position, Math.max(end, isSequential ? position + READ_AHEAD : 0));
    ahead = { start: position, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(slice)) };
    stream.ahead = ahead;
  }
  const bytes = ahead.bytes.subarray(position - ahead.start, end - ahead.start);
  heap.set(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), offset);
  return bytes.length;
}

/** Mounts each file under its own name, which tells Python its kind, and returns the paths. */
export function mountFiles(pyodide: PyodideAPI, files: Record<string, Blob>): Record<string, string> {
  const { FS, ERRNO_CODES } = pyodide;
  const paths: Record<string, string> = {};
  for (const [argument, data] of Object.entries(files)) {
    const { WORKERFS } = FS.filesystems;
    WORKERFS.stream_ops.read = (...args: Parameters<typeof read>) => {
      try {
        return read(...args);
      } catch {
        // A file that was changed or moved since it was chosen. Any other exception would kill Python.
        throw new FS.ErrnoError(ERRNO_CODES.EIO as number);
      }
    };
    const folder = `/files/${++mounts}`;
    const name = (data instanceof File && data.name.replaceAll("/", "_")) || "data";
    FS.mkdirTree(folder);
    FS.mount(WORKERFS, { blobs: [{ name, data }] }, folder);
    paths[argument] = `${folder}/${name}`;
  }
  return paths;
}
