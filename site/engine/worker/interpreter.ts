/** Starts Pyodide from bytes that are already here. */

import { loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error Emscripten's output comes without types.
import createModule from "pyodide/pyodide.asm.mjs";
import lockFile from "pyodide/pyodide-lock.json" with { type: "json" };
import type { Boot, Wasm } from "../protocol";
import { installPack } from "./packs";

/** The part of Emscripten's module that its own preloading of libraries goes through. */
interface Linker {
  preloadedWasm: Record<string, unknown>;
  loadWebAssemblyModule(wasm: WebAssembly.Module, flags: object, path: string, scope: object): unknown;
}

export interface Interpreter {
  pyodide: PyodideAPI;
  /** Links a compiled extension, which Python would otherwise compile while it imports it. */
  link(path: string, wasm: Wasm): Promise<void>;
}

const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));

const compiled = async (wasm: Wasm) => (wasm instanceof ArrayBuffer ? WebAssembly.compile(wasm) : wasm);

/** Pyodide's JavaScript is set up while `boot` is still on its way. */
export async function startInterpreter(boot: Promise<Boot>): Promise<Interpreter> {
  const { fetch } = self;
  let linker: Linker;
  const pyodide = await new Promise<PyodideAPI>((resolve, reject) => {
    // Pyodide takes its interpreter and standard library by address only, and hangs if either fails.
    self.fetch = async () => new Response(EMPTY_ZIP);
    WebAssembly.instantiateStreaming = (_, imports) => {
      const instantiated = boot.then(async ({ wasm }) => {
        const module = await compiled(wasm);
        return { module, instance: await WebAssembly.instantiate(module, imports) };
      });
      instantiated.catch(reject);
      return instantiated;
    };
    loadPyodide({
      indexURL: "https://pyodide.invalid/",
      lockFileContents: JSON.stringify({ info: lockFile.info, packages: {} }),
      env: { PYTHONPATH: "/lib/python", PYTHONDONTWRITEBYTECODE: "1" },
      fsInit: async (fs) => installPack(fs, (await boot).pack),
      createPyodideModule: async (settings) => {
        const module = await createModule(settings);
        linker = module;
        return module;
      },
    }).then(resolve, reject);
  });
  self.fetch = fetch;

  return {
    pyodide,
    async link(path, library) {
      const flags = { nodelete: true, loadAsync: true };
      linker.preloadedWasm[path] = await linker.loadWebAssemblyModule(
        await compiled(library),
        flags,
        path,
        {},
      );
      pyodide.FS.writeFile(path, "");
    },
  };
}
