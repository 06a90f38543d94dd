/** Compresses its input with Brotli, which Node has and Python lacks. */

import { buffer } from "node:stream/consumers";
import { brotliCompressSync, constants } from "node:zlib";

const params = {
  [constants.BROTLI_PARAM_QUALITY]: Number(process.argv[2]),
  [constants.BROTLI_PARAM_LGWIN]: 24,
};
process.stdout.write(brotliCompressSync(await buffer(process.stdin), { params }));
