/** Starts a worker and hands it the runtime. The worker fetches nothing, so it can have any origin. */

import { downloads } from "./downloads";
import type { Request, Wasm } from "./protocol";

const INTERPRETER = ["worker", "interpreter", "python"];
const PACKS = ["numpy", "chart"];
/** About a round trip's worth on a fast line, so that the line does not fall idle between the stages. */
const OVERLAP_BYTES = 400_000;
const WORKER_START_MS = 200;

/** Gives what `load` gives, however many tries it takes. */
export type Retrying = <T>(load: () => Promise<T>) => Promise<T>;

export const startingAssets = () => [...INTERPRETER, ...Object.keys(RUNTIME.libraries), ...PACKS];

/** From disk and in a sandbox only a data: worker starts, and compiled modules cannot be sent to it. */
const isOpaque = () => self.origin === "null" || location.protocol === "file:";

export const packBytes = (name: string) => downloads.get(name, (response) => response.arrayBuffer());

/** Its download begins at once, and its unpacking, which fills the main thread, only after `turn`. */
const wasm = (name: string, turn?: Promise<unknown>): Promise<Wasm> =>
  downloads.get<Wasm>(name, async (response) => {
    await turn;
    return isOpaque() ? response.arrayBuffer() : WebAssembly.compileStreaming(response);
  });

function workerAddress(): Promise<string> {
  return downloads.get("worker", async (response) => {
    const source = await response.text();
    return isOpaque()
      ? `data:text/javascript;base64,${btoa(source)}`
      : URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  });
}

/** A worker needs the main thread in order to start. The timer covers one that fails or is ended first. */
const running = (worker: Worker) =>
  new Promise((resolve) => {
    worker.addEventListener("message", resolve, { once: true });
    setTimeout(resolve, WORKER_START_MS);
  });

/**
 * The interpreter is downloaded first, so that it starts while NumPy is still on its way.
 * `onWorker` gets the worker as soon as it exists.
 */
export async function launch(retrying: Retrying, onWorker: (worker: Worker) => void): Promise<void> {
  const started = retrying(workerAddress).then((address) => {
    const worker = new Worker(address, { type: "module" });
    onWorker(worker);
    return worker;
  });
  const turn = started.then(running);
  const boot = Promise.all([retrying(() => wasm("interpreter", turn)), retrying(() => packBytes("python"))]);
  const rest = downloads.nearlyDone(INTERPRETER, OVERLAP_BYTES).then(() => {
    const libraries = Object.entries(RUNTIME.libraries).map(async ([name, path]): Promise<Request> => {
      return { type: "library", path, wasm: await retrying(() => wasm(name)) };
    });
    const packs = PACKS.map(async (name): Promise<Request> => {
      return { type: "pack", pack: await retrying(() => packBytes(name)) };
    });
    return Promise.all([...packs, ...libraries]);
  });

  const worker = await started;
  const [interpreter, pack] = await boot;
  worker.postMessage({ type: "boot", wasm: interpreter, pack } satisfies Request);
  for (const request of await rest) worker.postMessage(request);
  worker.postMessage({ type: "warm" } satisfies Request);
}
