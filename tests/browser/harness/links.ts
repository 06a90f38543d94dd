/** The link reader by itself, for fuzzing. */
import { pack, unpack } from "../../../site/share/link";
import { LinkError } from "../../../site/share/state";

/** The state, after a second trip through a link, or the message. Anything else that is thrown escapes. */
async function read(packed: string) {
  try {
    return await unpack(await pack(await unpack(packed)));
  } catch (error) {
    if (error instanceof LinkError) return error.message;
    throw error;
  }
}

Object.assign(globalThis, { read });
