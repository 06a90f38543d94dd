/** Runs a page's `prerender`. Its calls go out as lines of JSON, and the build answers them in CPython. */

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { readAnswer } from "../../../site/engine/answers";

console.log = console.error;
const answers = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const send = (message: object) => process.stdout.write(`${JSON.stringify(message)}\n`);

async function call(name: string, args: object = {}): Promise<unknown> {
  send({ name, args: JSON.stringify(args) });
  const [json, hex]: [string, Record<string, string>] = JSON.parse((await answers.next()).value);
  const binary = Object.entries(hex).map(([key, text]) => [key, new Uint8Array(Buffer.from(text, "hex"))]);
  return readAnswer(json, Object.fromEntries(binary));
}

const { prerender } = await import(pathToFileURL(process.argv[2] as string).href);
send({ page: await prerender(call) });
