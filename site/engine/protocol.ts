/** What the build, the page and the worker tell each other. */

export type Compression = "brotli" | "gzip";

/** One file of the runtime. It is served as `assets/<stem>.<compression>`. */
export interface Asset {
  stem: string;
  size: Record<Compression, number>;
}

export interface Manifest {
  assets: Record<string, Asset>;
  /** NumPy's compiled libraries: the asset's name, and the path at which Python looks for it. */
  libraries: Record<string, string>;
  /** The packs that each entry-point module needs beyond those that Python starts with. */
  needs: Record<string, string[]>;
}

export type Wasm = WebAssembly.Module | ArrayBuffer;

/** The interpreter, and the part of the standard library that it starts with. */
export interface Boot {
  wasm: Wasm;
  pack: ArrayBuffer;
}

export type Request =
  | ({ type: "boot" } & Boot)
  | { type: "library"; path: string; wasm: Wasm }
  | { type: "pack"; pack: ArrayBuffer }
  | { type: "warm" }
  | { type: "call"; id: number; name: string; args: string; files: Record<string, Blob> };

export type Reply =
  | { type: "started" }
  | { type: "ready" }
  | { type: "progress"; id: number; progress: Progress }
  | { type: "result"; id: number; json: string; file?: Blob }
  | { type: "crash"; cause: string };

export interface Progress {
  /** From 0 to 1, or null when the length of the job is unknown. */
  fraction: number | null;
  message: string;
}
