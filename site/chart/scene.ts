/** What a chart shows, as plain data, and the edits that a visitor can make to it. */

import { most_points } from "../../py/leverline/chart/sharing.json";
import { RESISTANT_METHODS, type SceneData } from "../engine/generated";
import { type Range, rangeAround, type View } from "./parts/frame";

export const RESISTANT_LAYERS = {
  ...RESISTANT_METHODS,
  quantile: "Median",
  tree: "Tree",
} as const;

export const TREATMENT_LAYERS = { winsorised: "Winsorised y", log: "Log scale" } as const;

export const BASIC_LAYERS = {
  map: "Influence map",
  without: "Line without it",
  residuals: "Residuals",
  squares: "Squares",
  band: "Confidence band",
  sizes: "Size by Cook",
} as const;

export const LAYERS = { ...BASIC_LAYERS, ...RESISTANT_LAYERS, ...TREATMENT_LAYERS };

export type Layer = keyof typeof LAYERS;

export interface Scene extends SceneData {
  view: View;
  layers: Layer[];
  /** Points were moved, added or removed, so they are no longer those that `credit` names. */
  edited?: boolean;
}

export const MOST_POINTS = most_points;

export type Family = SceneData["family"];

export const isYesNo = ({ family }: { family: Family }): boolean => family === "binomial";

export const hasOnlyOutcomes = ({ y }: Pick<Scene, "y">): boolean =>
  y.every((value) => value === 0 || value === 1);

const YES_NO_LAYERS: Layer[] = ["without", "residuals", "band", "sizes"];

export const canDraw = (scene: Scene, layer: Layer): boolean =>
  !isYesNo(scene) || YES_NO_LAYERS.includes(layer);

export const defaultLayers = (data: { family: Family }): Layer[] =>
  isYesNo(data) ? ["without"] : ["map", "without"];

const viewAround = (data: SceneData): View => ({
  x: rangeAround(data.x, isYesNo(data) ? 0.2 : 0.1),
  y: rangeAround(isYesNo(data) ? [0, 1] : data.y, 0.18),
});

export const sceneOf = (data: SceneData, layers = defaultLayers(data)): Scene => ({
  ...data,
  view: data.view ?? viewAround(data),
  layers,
});

export function withFamily(scene: Scene, family: Family): Scene {
  const changed = { ...scene, family };
  return isYesNo(changed) ? { ...changed, view: { x: scene.view.x, y: viewAround(changed).y } } : changed;
}

/** A yes/no outcome goes to whichever of the two is nearer. */
const allowedY = (scene: Scene, y: number): number => (isYesNo(scene) ? Number(y >= 0.5) : y);

export const pointName = (scene: Scene, index: number): string => scene.names[index] || `Point ${index + 1}`;

export const creditOf = ({ credit, edited }: Scene): string =>
  edited
    ? `Edited: points were moved, added or removed. ${credit.replace(/^Data:/, "Original data:")}`
    : credit;

/** A typed value may lie out of view: widen the view to it. */
function including(range: Range, value: number): Range {
  if (value >= range[0] && value <= range[1]) return range;
  const [low, high] = rangeAround([...range, value]);
  return value < range[0] ? [low, range[1]] : [range[0], high];
}

export function selecting(scene: Scene, selected: number): Scene {
  const x = including(scene.view.x, scene.x[selected] ?? 0);
  const y = including(scene.view.y, scene.y[selected] ?? 0);
  return { ...scene, selected, view: x === scene.view.x && y === scene.view.y ? scene.view : { x, y } };
}

export function moving(scene: Scene, index: number, x: number, y: number): Scene {
  const points = { x: scene.x.with(index, x), y: scene.y.with(index, allowedY(scene, y)) };
  return selecting({ ...scene, ...points, edited: true }, index);
}

export function flipping(scene: Scene): Scene {
  const { x, y, selected } = scene;
  return moving(scene, selected, x[selected] ?? 0, 1 - (y[selected] ?? 0));
}

export function adding(scene: Scene, x: number, y: number, name = ""): Scene {
  if (scene.x.length >= MOST_POINTS) return scene;
  const names = scene.names.length ? [...scene.names, name] : [];
  const points = { x: [...scene.x, x], y: [...scene.y, allowedY(scene, y)] };
  return selecting({ ...scene, ...points, names, edited: true }, scene.x.length);
}

export function cloning(scene: Scene): Scene {
  const { x, y, selected, names } = scene;
  return adding(scene, x[selected] ?? 0, y[selected] ?? 0, names[selected]);
}

/** Removes the selected point. The last point stays, so that one is always selected. */
export function removing(scene: Scene): Scene {
  if (scene.x.length === 1) return scene;
  const rest = <T>(values: T[]) => values.toSpliced(scene.selected, 1);
  const fewer = { ...scene, x: rest(scene.x), y: rest(scene.y), names: rest(scene.names), edited: true };
  return selecting(fewer, Math.min(scene.selected, fewer.x.length - 1));
}

/** Scales the view about its middle. Zooming in stops at the view that just holds every point. */
export function zooming(scene: Scene, factor: number): Scene {
  const snug = viewAround(scene);
  const scaled = (axis: "x" | "y"): Range => {
    const [low, high] = scene.view[axis];
    const [least, most] = snug[axis];
    const span = (high - low) * factor;
    if (span <= most - least) return snug[axis];
    const start = Math.max(most - span, Math.min(least, (low + high - span) / 2));
    return span > 1e101 ? [low, high] : [start, start + span];
  };
  return { ...scene, view: { x: scaled("x"), y: isYesNo(scene) ? snug.y : scaled("y") } };
}
