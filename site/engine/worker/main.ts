/** The worker: it takes the page's requests strictly in order. */

import type { PyBuffer, PyCallable, PyProxy } from "pyodide/ffi";
import type { Boot, Reply, Request } from "../protocol";
import { mountFiles } from "./files";
import { type Interpreter, startInterpreter } from "./interpreter";
import { installPack } from "./packs";

const PROGRESS_INTERVAL_MS = 50;
const WARM_UP = `
import gc, sitecustomize
sitecustomize.import_numpy()
import leverline.browser.scene
gc.freeze()
gc.enable()`;

let interpreter: Interpreter;
let dispatch: PyCallable;

const reply = (message: Reply) => self.postMessage(message);

reply({ type: "started" });
const boot = Promise.withResolvers<Boot>();
const starting = startInterpreter(boot.promise);

function progressSender(id: number) {
  let last = { time: Number.NEGATIVE_INFINITY, message: "" };
  return (fraction: number | undefined, message: string) => {
    const time = performance.now();
    if (message === last.message && fraction !== 1 && time - last.time < PROGRESS_INTERVAL_MS) return;
    last = { time, message };
    reply({ type: "progress", id, progress: { fraction: fraction ?? null, message } });
  };
}

function asBlob(bytes: PyBuffer): Blob {
  const view = bytes.getBuffer();
  try {
    return new Blob([view.data as BlobPart]);
  } finally {
    view.release();
  }
}

function call({ id, name, args, files }: Extract<Request, { type: "call" }>): void {
  const paths = JSON.stringify(mountFiles(interpreter.pyodide, files));
  const result: PyProxy = dispatch(name, args, paths, progressSender(id), asBlob);
  const [json, parts]: [string, Blob[]?] = result.toJs({ create_pyproxies: false });
  result.destroy();
  reply({ type: "result", id, json, file: parts && new Blob(parts) });
}

async function handle(request: Request): Promise<void> {
  switch (request.type) {
    case "boot":
      boot.resolve(request);
      interpreter = await starting;
      return;
    case "library":
      return interpreter.link(request.path, request.wasm);
    case "pack":
      installPack(interpreter.pyodide.FS, request.pack);
      interpreter.pyodide.runPython("__import__('sys').path_importer_cache.clear()");
      return;
    case "warm":
      interpreter.pyodide.runPython(WARM_UP);
      dispatch = interpreter.pyodide.pyimport("leverline.browser.dispatch.dispatch");
      return reply({ type: "ready" });
    case "call":
      return call(request);
  }
}

let queue = Promise.resolve();
self.onmessage = ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => handle(data)).catch((error) => reply({ type: "crash", cause: String(error) }));
};
