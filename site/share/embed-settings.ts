/** An embed's settings, from an address or from attributes. */
import { CONTROLS, type Control } from "../chart/chart";
import { LAYERS, type Layer } from "../chart/scene";

export const THEMES = { auto: "The reader’s", light: "Light", dark: "Dark" };

export type Theme = keyof typeof THEMES;

export const USUAL_CONTROLS: Control[] = ["readouts"];

/** Gives a setting's text, or null where it is not set. */
export type Lookup = (name: string) => string | null;

export interface Look {
  theme: Theme;
  controls: Control[];
  /** Overrules the chart's own. */
  layers?: Layer[];
  /** Which words were not understood, or "". The rest still holds. */
  problem: string;
}

export function lookOf(lookup: Lookup): Look {
  const problems: string[] = [];
  function chosen<T extends string>(setting: string, known: readonly T[]): T[] | undefined {
    const words = lookup(setting)
      ?.toLowerCase()
      .split(/[\s,]+/);
    for (const word of words ?? []) {
      if (word && word !== "none" && !known.includes(word as T))
        problems.push(`There is no “${word}” for ${setting}. Choose from ${known.join(", ")}.`);
    }
    return words && known.filter((word) => words.includes(word));
  }
  return {
    theme: chosen("theme", Object.keys(THEMES) as Theme[])?.[0] ?? "auto",
    controls: chosen("controls", CONTROLS) ?? USUAL_CONTROLS,
    layers: chosen("layers", Object.keys(LAYERS) as Layer[]),
    problem: problems[0] ?? "",
  };
}
