/** The page's questions to Python, one at a time and the most urgent first, so that a click never waits behind a queue. */
import { EngineError, engine, type Progress } from "../../engine/client";
import { Observable } from "./observable";

const URGENCY = { now: 0, soon: 1, later: 2, last: 3 } as const;

export interface AskOptions {
  urgency?: keyof typeof URGENCY;
  /** What the progress bar calls the work. */
  task?: string;
  /** Whether that name stays when Python reports a step of the work under another. */
  keepsName?: boolean;
  /** An aborted question is dropped unasked, and its promise never settles. */
  signal?: AbortSignal;
}

interface Job extends AskOptions {
  send(onProgress: (progress: Progress) => void): Promise<unknown>;
  resolve(value: never): void;
  reject(error: EngineError): void;
}

/** Where Python finds a file, and a quick fingerprint by which the file is recognised later. */
export interface Mounted {
  path: string;
  key: string;
}

/** Work that ends sooner than this shows no progress bar. */
const UNNOTICED_MS = 350;
/** Past this, starting Python afresh beats waiting for work that nobody wants. */
const PATIENCE_MS = 1000;

class Python extends Observable {
  activity: Progress | null = null;
  private waiting: Job[] = [];
  private running: Job | null = null;
  private mounts = new WeakMap<File, Mounted>();

  constructor() {
    super();
    engine.onReset(() => {
      this.mounts = new WeakMap();
    });
  }

  mount(file: File, options: AskOptions): Promise<Mounted> {
    return this.enqueue(options, () => this.mounted(file));
  }

  /** Each question carries all that its answer depends on, so a new worker answers it as well as the old. */
  ask<T>(file: File, name: string, args: object, options: AskOptions = {}): Promise<T> {
    return this.enqueue(options, async (onProgress) => {
      const { path } = await this.mounted(file);
      return engine.call(`workbench.${name}`, { path, ...args }, { onProgress });
    });
  }

  cancel(): void {
    engine.restart();
  }

  /** Ends the work under way if it goes on for long. The questions that wait are kept. */
  overtake(): void {
    const job = this.running;
    const timer = setInterval(() => {
      if (!job || this.running !== job) return clearInterval(timer);
      if (engine.status.phase !== "ready" || !this.activity) return;
      this.running = null;
      engine.restart();
      void this.next();
    }, PATIENCE_MS);
  }

  private async mounted(file: File): Promise<Mounted> {
    const mounted =
      this.mounts.get(file) ?? (await engine.call<Mounted>("workbench.mount", {}, { files: { path: file } }));
    this.mounts.set(file, mounted);
    return mounted;
  }

  private enqueue<T>(options: AskOptions, send: Job["send"]): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ ...options, send, resolve, reject });
      // Questions that one render asks are then all in line before the first is chosen.
      queueMicrotask(() => this.next());
    });
  }

  private async next(): Promise<void> {
    if (this.running) return;
    const rank = (job: Job) => URGENCY[job.urgency ?? "now"];
    this.waiting = this.waiting.filter((job) => !job.signal?.aborted).sort((a, b) => rank(a) - rank(b));
    const job = this.waiting.shift();
    if (!job) return this.show(null);
    this.running = job;
    let progress: Progress = { fraction: null, message: job.task ?? "Working" };
    const timer = setTimeout(() => this.show(progress), this.activity ? 0 : UNNOTICED_MS);
    try {
      const value = await job.send(({ fraction, message }) => {
        progress = { fraction, message: (!job.keepsName && message) || progress.message };
        if (this.activity) this.show(progress);
      });
      if (!job.signal?.aborted) job.resolve(value as never);
    } catch (thrown) {
      const error = thrown instanceof EngineError ? thrown : new EngineError("bug", String(thrown));
      const isReset = this.running === job && (error.kind === "cancelled" || error.kind === "crashed");
      for (const each of [job, ...(isReset ? this.waiting.splice(0) : [])])
        if (!each.signal?.aborted) each.reject(error);
    }
    clearTimeout(timer);
    if (this.running !== job) return;
    this.running = null;
    // A turn of the event loop lets the answer's own follow-up questions get in line.
    setTimeout(() => this.next());
  }

  private show(activity: Progress | null): void {
    if (activity === this.activity) return;
    this.activity = activity;
    this.changed();
  }
}

export const python = new Python();
