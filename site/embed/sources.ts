/** Where an embed's points come from: a link, text on the page, or a file on the host's side. */
import { type SceneData, sceneOf } from "../chart/scene";
import { engine } from "../engine/client";
import type { Lookup } from "../share/embed-settings";
import { fragmentSettings } from "../share/fragment";
import { unpack } from "../share/link";
import type { Source } from "./embed";

const TEXT_SETTINGS = { x_label: "x-label", y_label: "y-label", credit: "credit" } as const;

/** `link` is a whole share link, or only what follows its `#chart=`. */
export function linkSource(link: string): Source {
  const packed = fragmentSettings(link).get("chart") ?? link.trim();
  return { key: `chart ${packed}`, needsPython: false, load: () => unpack(packed) };
}

export function missingSource(message: string): Source {
  return { key: message, needsPython: false, load: () => Promise.reject(new Error(message)) };
}

function tableSource(
  key: string,
  lookup: Lookup,
  read: (formula: string | null) => Promise<SceneData>,
): Source {
  const formula = lookup("formula");
  const given = Object.entries(TEXT_SETTINGS).map(([field, setting]) => [field, lookup(setting)] as const);
  const { credit, ...labels } = Object.fromEntries(given.filter(([, text]) => text !== null));
  return {
    key: JSON.stringify([key, formula, given]),
    needsPython: true,
    async load() {
      const data = await read(formula);
      // Python's account of guesses and left-out rows stays, whatever the credit.
      const scene = sceneOf({ ...data, ...labels, credit: `${credit ?? ""} ${data.credit}`.trim() });
      return { scene, areLinesHidden: false };
    },
  };
}

export function textSource(indented: string, lookup: Lookup): Source {
  const lines = indented.split("\n").filter((line) => line.trim());
  const indent = lines.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const text = lines.map((line) => line.slice(indent)).join("\n");
  return tableSource(`text ${text}`, lookup, (formula) => engine.call("points.pasted", { text, formula }));
}

export async function fetched(address: string): Promise<Blob> {
  let reason = "Check the address. A file on another site needs a CORS header.";
  try {
    const response = await fetch(address);
    if (response.ok) return await response.blob();
    reason = `The server answered ${response.status}. Check the address.`;
  } catch {
    // A browser does not tell a page why.
  }
  throw new Error(`The data at ${address} could not be loaded. ${reason}`);
}

export function fileSource(address: string, lookup: Lookup): Source {
  return tableSource(`file ${address}`, lookup, async (formula) =>
    engine.call("points.from_file", { formula }, { files: { source: await fetched(address) } }),
  );
}
