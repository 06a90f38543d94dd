/**
 * Runs a Python script in Pyodide: in-pyodide SCRIPT FOLDER [LIBRARY].
 * The script sees FOLDER as /job. LIBRARY is a pack of compiled modules to start from, as the worker does.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide, type PyodideConfig } from "pyodide";
import { installPack } from "../../../site/engine/worker/packs";

const [script, folder, library] = process.argv.slice(2) as [string, string, string?];
// Bytecode keeps its line numbers and loses its columns, which are a tenth of its size.
const env = { PYTHONNODEBUGRANGES: "1" };

function startingFrom(path: string): PyodideConfig {
  const stdLibURL = join(folder, "empty.zip");
  writeFileSync(stdLibURL, "");
  return {
    stdLibURL,
    env: { ...env, PYTHONPATH: "/lib/python" },
    fsInit: async (fs) => installPack(fs, new Uint8Array(readFileSync(path)).buffer),
  };
}

const pyodide = await loadPyodide(library ? startingFrom(library) : { env });
pyodide.mountNodeFS("/job", folder);
try {
  pyodide.runPython(readFileSync(script, "utf8"), { filename: script });
} catch (error) {
  // Left uncaught, Node would also print the whole minified line of Pyodide that threw.
  console.error((error as Error).message);
  process.exitCode = 1;
}
