/** Python in a worker. `engine.call("scene.analyse", {x, y})` runs `leverline.browser.scene.analyse`. */

import { withRetry } from "../network/transfer";
import { Observable } from "../state/observable";
import { downloads } from "./downloads";
import type { Calls } from "./generated";
import { launch, packBytes, type Retrying, startingAssets } from "./launch";
import type { Progress, Reply, Request } from "./protocol";
import { EngineError, readReply } from "./replies";

export { latest } from "./latest";
export type { Progress } from "./protocol";
export { detailsOf, EngineError, isCancelled } from "./replies";

export interface Status {
  /** "loading" and "failed" also occur later, when a call needs a further pack. */
  phase: "idle" | "loading" | "ready" | "failed";
  /** Whether Python is up. It stays true while a further pack loads. */
  isRunning: boolean;
  loaded: number;
  total: number;
  message: string;
}

export interface CallOptions {
  onProgress?: (progress: Progress) => void;
}

export type CallName = keyof Calls;
export type Args<Name extends CallName> = Calls[Name]["args"];
export type Result<Name extends CallName> = Calls[Name]["result"];
export type Call = <Name extends CallName>(
  name: Name,
  args: Args<Name>,
  options?: CallOptions,
) => Promise<Result<Name>>;

interface Pending extends CallOptions {
  resolve: (value: never) => void;
  reject: (error: EngineError) => void;
}

/** What is known of one worker. A restart begins a new one. */
interface WorkerState {
  worker?: Worker;
  launched?: Promise<void>;
  isRunning: boolean;
  /** By entry-point module: resolves once the worker has been sent all that the module needs. */
  prepared: Map<string, Promise<void>>;
  packs: Set<string>;
}

export const IDLE: Status = { phase: "idle", isRunning: false, loaded: 0, total: 0, message: "" };
const CRASHED = "Python stopped, most likely for lack of memory. Try a smaller file or fewer columns.";

export class Engine extends Observable {
  status = IDLE;
  private current?: WorkerState;
  private pending = new Map<number, Pending>();
  private lastId = 0;
  /** The assets that the progress bar counts. */
  private countedAssets = new Set<string>();
  private packsLoading = 0;
  private failure?: { message: string; retries: (() => void)[] };
  private lastReset?: EngineError;

  /** Starts Python ahead of the first call, and fetches what the named entry-point modules need. */
  start(...modules: string[]): void {
    const state = this.current ?? this.startWorker();
    for (const module of modules) this.prepare(state, module);
  }

  /** Calls to one module run in order. While a download has failed they wait for `retry()`. */
  call: Call = (name, args, { onProgress } = {}) =>
    new Promise((resolve, reject) => {
      const id = ++this.lastId;
      const files = Object.fromEntries(
        Object.entries<unknown>(args).filter((entry): entry is [string, Blob] => entry[1] instanceof Blob),
      );
      const request: Request = { type: "call", id, name, args: JSON.stringify(args), files };
      const state = this.current ?? this.startWorker();
      this.pending.set(id, { resolve, reject, onProgress });
      this.prepare(state, name.split(".")[0] as string).then(() => state.worker?.postMessage(request));
    });

  retry(): void {
    const retries = this.failure?.retries ?? [];
    this.failure = undefined;
    for (const resume of retries) resume();
    this.publish();
  }

  /** Cancels all calls by ending the worker, and starts another from the bytes already here. */
  restart(): void {
    this.replaceWorker(new EngineError("cancelled", "Cancelled."));
  }

  /** Runs `listener` when Python's state is gone, after `restart()` or a crash. It may call the engine. */
  onReset(listener: (reason: EngineError) => void): () => void {
    let seen = this.lastReset;
    return this.subscribe(() => {
      if (seen === this.lastReset) return;
      seen = this.lastReset as EngineError;
      listener(seen);
    });
  }

  private startWorker(): WorkerState {
    const state: WorkerState = { isRunning: false, prepared: new Map(), packs: new Set() };
    this.current = state;
    this.countedAssets = new Set(startingAssets());
    downloads.subscribe(this.publish);
    this.launch(state);
    return state;
  }

  private launch(state: WorkerState): void {
    const attempt = (): Promise<void> =>
      new Promise<void>((resolve, reject) => {
        const onWorker = (worker: Worker) => {
          state.worker = worker;
          if (state !== this.current) return worker.terminate();
          const onCrash = (cause: string) =>
            state.isRunning
              ? this.replaceWorker(new EngineError("crashed", CRASHED, { cause }))
              : reject(cause);
          worker.onerror = (event) => onCrash(event.message);
          worker.onmessage = ({ data }: MessageEvent<Reply>) => {
            if (state !== this.current) return;
            if (data.type === "ready") resolve();
            else if (data.type === "crash") onCrash(data.cause);
            else if (data.type !== "started") this.receive(data);
          };
        };
        launch(this.retrying, onWorker).catch(reject);
      }).catch((cause) => {
        console.error(cause);
        state.worker?.terminate();
        throw new Error("Python could not start in this browser.");
      });
    state.launched = this.retrying(attempt).then(() => {
      state.isRunning = true;
      this.publish();
    });
    this.publish();
  }

  private prepare(state: WorkerState, module: string): Promise<void> {
    let prepared = state.prepared.get(module);
    if (!prepared) {
      prepared = this.sendPacks(state, RUNTIME.needs[module] ?? []);
      state.prepared.set(module, prepared);
    }
    return prepared;
  }

  private async sendPacks(state: WorkerState, names: string[]): Promise<void> {
    const missing = names.filter((name) => !state.packs.has(name));
    for (const name of missing) this.countedAssets.add(name);
    if (missing.length > 0) this.packsLoading++;
    await state.launched;
    if (missing.length === 0) return;
    this.publish();
    const send = async (name: string) => {
      const pack = await this.retrying(() => packBytes(name));
      if (!state.packs.has(name)) state.worker?.postMessage({ type: "pack", pack } satisfies Request);
      state.packs.add(name);
    };
    await Promise.all(missing.map(send));
    if (state === this.current) this.packsLoading--;
    this.publish();
  }

  private retrying: Retrying = (load) =>
    withRetry(load, ({ message }) => {
      this.failure ??= { message, retries: [] };
      const { retries } = this.failure;
      const retried = new Promise<void>((resume) => retries.push(resume));
      this.publish();
      return retried;
    });

  private receive(reply: Extract<Reply, { id: number }>): void {
    const call = this.pending.get(reply.id);
    if (reply.type === "progress") {
      call?.onProgress?.(reply.progress);
      return;
    }
    try {
      call?.resolve(readReply(reply.json, reply.file) as never);
    } catch (thrown) {
      const error = thrown as EngineError;
      // WebAssembly never gives memory back, so only a new worker recovers it.
      if (error.kind === "crashed") this.replaceWorker(new EngineError("crashed", CRASHED, error.details));
      if (error.kind === "bug") console.error(error.details.traceback);
      call?.reject(error);
    }
    this.pending.delete(reply.id);
  }

  private replaceWorker(reason: EngineError): void {
    const calls = [...this.pending.values()];
    this.pending.clear();
    this.current?.worker?.terminate();
    this.failure = undefined;
    this.packsLoading = 0;
    this.startWorker();
    for (const call of calls) call.reject(reason);
    this.lastReset = reason;
    this.changed();
  }

  private publish = (): void => {
    if (!this.current) return;
    const { isRunning } = this.current;
    const { loaded, total } = downloads.bytesOf(this.countedAssets);
    const phase = this.failure ? "failed" : isRunning && this.packsLoading === 0 ? "ready" : "loading";
    if (phase === "ready") {
      if (this.status.phase === "ready") return;
      this.countedAssets.clear();
    }
    const activity = loaded < total ? `Loading ${isRunning ? "more of " : ""}Python…` : "Starting Python…";
    const message = this.failure?.message ?? (phase === "ready" ? "Python is ready." : activity);
    this.status = { phase, isRunning, loaded, total, message };
    this.changed();
  };
}

/** The engine that a page's charts share. Nothing is fetched before `start()` or the first call. */
export const engine = new Engine();

engine.subscribe(() => {
  // Only Leverline's own pages come with this attribute; a page that embeds a chart is left alone.
  const { dataset } = document.documentElement;
  if (dataset.engine && dataset.engine !== engine.status.phase) dataset.engine = engine.status.phase;
});
