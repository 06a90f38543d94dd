import type { PyodideAPI } from "pyodide";

type FileSystem = PyodideAPI["FS"];

/**
 * Makes a pack's files visible to Python. A pack is the length of its index, the index (JSON pairs of
 * path and size) and the contents end to end. Each file is a view of the pack: nothing is copied.
 */
export function installPack(fs: FileSystem, pack: ArrayBuffer): void {
  let offset = 4 + new DataView(pack).getUint32(0, true);
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(pack.slice(4, offset)));
  for (const folder of new Set(index.map(([path]) => path.slice(0, path.lastIndexOf("/"))))) {
    fs.mkdirTree(folder);
  }
  for (const [path, size] of index) {
    fs.writeFile(path, new Uint8Array(pack, offset, size), { canOwn: true });
    offset += size;
  }
}
