import type { Compression } from "./protocol";

let best: Compression | undefined;

function bestSupported(): Compression {
  try {
    new DecompressionStream("brotli" as CompressionFormat);
    return "brotli";
  } catch {
    return "gzip";
  }
}

/** The form in which this browser takes the runtime. The offline file carries only the one that all can read. */
export function compression(): Compression {
  best ??= IS_OFFLINE_FILE ? "gzip" : bestSupported();
  return best;
}
