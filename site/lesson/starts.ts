import type { Call } from "../engine/client";
import { FIGURES } from "./figures";

/** What each figure first shows, by id. */
export type Starts = Record<string, unknown>;

export async function prepareFigures(call: Call): Promise<Starts> {
  const starts: Starts = {};
  for (const [id, { load }] of Object.entries(FIGURES)) starts[id] = await (await load()).prepare(call);
  return starts;
}
