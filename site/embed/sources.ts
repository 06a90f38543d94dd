/** Where an embed's points come from: a link, text on the page, or a file on the host's side. */
import { type Family, hasOnlyOutcomes, isYesNo, sceneOf, withFamily } from "../chart/scene";
import { detailsOf, engine } from "../engine/client";
import type { SceneData } from "../engine/generated";
import { type DownloadError, transfer, wholeBlob } from "../network/transfer";
import type { Lookup } from "../share/embed-settings";
import { fragmentSettings } from "../share/fragment";
import { unpack } from "../share/link";
import type { EmbedSource } from "./embed";

const TEXT_SETTINGS = { x_label: "x-label", y_label: "y-label", credit: "credit" } as const;

/** No other family stands in for one that is misspelt, as its numbers would pass for those asked for. */
function familyOf(setting: string | null): Family {
  const family = setting?.trim().toLowerCase() || "gaussian";
  if (family === "gaussian" || family === "binomial") return family;
  throw new Error(`A chart has no family “${setting}”. Choose gaussian for a line, or binomial for yes/no.`);
}

/** `link` is a whole share link, or only what follows its `#chart=`. A `family` overrules the link's. */
export function linkSource(link: string, family: string | null): EmbedSource {
  const packed = fragmentSettings(link).get("chart") ?? link.trim();
  async function load() {
    const state = await unpack(packed);
    if (!family) return state;
    const scene = withFamily(state.scene, familyOf(family));
    if (!isYesNo(scene) || hasOnlyOutcomes(scene)) return { ...state, scene };
    throw new Error("For the family binomial, each y must be 0 or 1, and this chart has others.");
  }
  return { key: `chart ${packed} ${family}`, needsPython: false, load };
}

export function missingSource(message: string): EmbedSource {
  return { key: message, needsPython: false, load: () => Promise.reject(new Error(message)) };
}

/** Python's own remedy for too many columns is meant for someone who pastes. */
function suggestFormula(error: Error): never {
  const columns = detailsOf(error, "ColumnChoiceError")?.numeric_columns;
  if (!columns) throw error;
  const found =
    columns.length > 0 ? `The columns of numbers are: ${columns.join(", ")}.` : "No column holds numbers.";
  throw new Error(`${found} Say which two to plot with the formula attribute, as in formula="y ~ x".`);
}

function tableSource(
  key: string,
  lookup: Lookup,
  read: (
    model: { formula: string | null; family: Family; credit?: string },
    cache?: RequestCache,
  ) => Promise<SceneData>,
): EmbedSource {
  const [formula, family] = [lookup("formula"), lookup("family")];
  const given = Object.entries(TEXT_SETTINGS).map(([field, setting]) => [field, lookup(setting)] as const);
  const { credit, ...labels } = Object.fromEntries(given.filter(([, text]) => text !== null));
  return {
    key: JSON.stringify([key, formula, family, given]),
    needsPython: true,
    async load(cache) {
      const data = await read(
        { formula, family: familyOf(family), credit: credit ?? undefined },
        cache,
      ).catch(suggestFormula);
      return { scene: sceneOf({ ...data, ...labels }), areLinesHidden: false };
    },
  };
}

export function textSource(indented: string, lookup: Lookup): EmbedSource {
  const lines = indented.split("\n").filter((line) => line.trim());
  const indent = lines.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const text = lines.map((line) => line.slice(indent)).join("\n");
  return tableSource(`text ${text}`, lookup, (model) => engine.call("points.pasted", { text, ...model }));
}

/** The host page's own file. Its author may have got the address wrong, so the message says what to check. */
async function dataFile(address: string, cache?: RequestCache): Promise<Blob> {
  if (!URL.canParse(address, document.baseURI)) throw new Error(`“${address}” in src is not an address.`);
  const url = new URL(address, document.baseURI);
  const options = { subject: `The data at ${address}`, cache };
  try {
    return await transfer(url.href, (response) => wholeBlob(response, url.href), options);
  } catch (thrown) {
    const error = thrown as DownloadError;
    if (error.status === 404) error.message += " Check the address.";
    if (error.failure === "unanswered" && url.origin !== self.origin)
      error.message += " If that works, check the address, and that its site sends a CORS header.";
    throw error;
  }
}

export function fileSource(address: string, lookup: Lookup): EmbedSource {
  return tableSource(`file ${address}`, lookup, async (model, cache) => {
    engine.start("points");
    return engine.call("points.from_file", { ...model, source: await dataFile(address, cache) });
  });
}
