/** A chart's state: the scene with its history, and Python's latest answers about it. */
import { useLayoutEffect, useReducer, useState } from "preact/hooks";
import { engine, isCancelled, latest } from "../engine/client";
import { History } from "../ui/history";
import {
  type Analysis,
  askAnalysis,
  askMap,
  type ChartStart,
  type InfluenceMap,
  type LayerFit,
  surroundings,
} from "./analysis";
import { type Guess, guessThrough, levelGuess } from "./guess";
import type { Line } from "./parts/marks";
import { previewLine } from "./preview";
import { type Layer, moving, type Scene, selecting } from "./scene";

const surroundingsKey = (scene: Scene): string => JSON.stringify(surroundings(scene));

export class ChartModel {
  areLinesHidden = false;
  guess: Guess | null = null;
  /** Why Python gave no answer. */
  problem = "";
  private readonly history: History<Scene>;
  private readonly listeners = new Set<() => void>();
  /** What Reset returns to. */
  private home: Scene;
  private answer?: { scene: Scene; analysis: Analysis };
  private mapAnswer?: { key: string; map: InfluenceMap };
  private key: string;
  private askedMapKey?: string;
  private hasHeardFromPython = false;

  constructor(private readonly start: ChartStart) {
    const { scene, analysis, map } = start;
    this.history = new History(scene);
    this.home = scene;
    this.key = surroundingsKey(scene);
    if (analysis) this.answer = { scene, analysis };
    if (map) [this.mapAnswer, this.askedMapKey] = [{ key: this.key, map }, this.key];
  }

  get scene(): Scene {
    return this.history.present;
  }

  get canUndo(): boolean {
    return this.history.canUndo;
  }

  get canRedo(): boolean {
    return this.history.canRedo;
  }

  /** Whether the numbers on show are those of the scene on show. */
  get isSettled(): boolean {
    return this.answer?.scene === this.scene;
  }

  /** The scene has changed, and Python has yet to give its first answer. */
  private get isAheadOfPython(): boolean {
    const { x, y, selected } = this.start.scene;
    const isUnmoved = this.scene.x === x && this.scene.y === y && this.scene.selected === selected;
    return this.answer?.analysis === this.start.analysis && !isUnmoved;
  }

  get isPreview(): boolean {
    return this.isAheadOfPython && !!this.start.grid && this.key === surroundingsKey(this.start.scene);
  }

  /** During a drag this is at most one request behind the points. */
  get analysis(): Analysis | undefined {
    return this.areLinesHidden || this.isAheadOfPython || this.problem ? undefined : this.answer?.analysis;
  }

  get lines(): Record<"with" | "without", Line | null> {
    const { x, y, selected, view, layers } = this.scene;
    const grid = this.isPreview && !this.areLinesHidden && this.start.grid;
    const source = grid ? this.start.analysis : this.analysis;
    return {
      with: grid ? previewLine(grid, view, x[selected] ?? 0, y[selected] ?? 0) : (source?.with_point ?? null),
      without: layers.includes("without") ? (source?.without_point ?? null) : null,
    };
  }

  get fits(): [Layer, LayerFit][] {
    const fits = Object.entries(this.analysis?.fits ?? {}) as [Layer, LayerFit][];
    return fits.filter(([layer]) => this.scene.layers.includes(layer));
  }

  get map(): InfluenceMap | undefined {
    const isWanted = this.scene.layers.includes("map") && !this.areLinesHidden;
    // A map that is one request behind may stay, which saves a flicker; one that waits for a download may not.
    const isUsable = engine.status.isRunning || this.mapAnswer?.key === this.key;
    return isWanted && isUsable ? this.mapAnswer?.map : undefined;
  }

  /** Makes an edit that can be undone. */
  edit(scene: Scene): void {
    this.history.commit(scene);
    this.changed();
  }

  /** Shows another scene, to which Reset then returns. */
  open(scene: Scene): void {
    this.home = scene;
    this.reset();
  }

  reset(): void {
    [this.guess, this.areLinesHidden] = [null, false];
    this.edit(this.home);
  }

  select(index: number): void {
    this.history.endGesture();
    if (index !== this.scene.selected) this.history.present = selecting(this.scene, index);
    this.changed();
  }

  /** One step of a drag, which ends with `release` or `cancel`. */
  move(index: number, x: number, y: number): void {
    this.history.step(this.moved(index, x, y));
    this.changed();
  }

  release(): void {
    this.history.endGesture();
  }

  cancel(): void {
    this.history.cancelGesture();
    this.changed();
  }

  undo(): void {
    this.history.undo();
    this.changed();
  }

  redo(): void {
    this.history.redo();
    this.changed();
  }

  toggle(layer: Layer): void {
    const { layers } = this.scene;
    this.edit({
      ...this.scene,
      layers: layers.includes(layer) ? layers.filter((on) => on !== layer) : [...layers, layer],
    });
  }

  hideLines(): void {
    this.setGuess(null, true);
  }

  startGuess(): void {
    this.setGuess(levelGuess(this.scene.view), true);
  }

  moveGuess(ends: Guess["ends"], held: number): void {
    this.setGuess(guessThrough(ends, held), true);
  }

  reveal(): void {
    this.setGuess(this.guess, false);
  }

  clearGuess(): void {
    this.setGuess(null, false);
  }

  /** Starts Python if need be, and asks it about the present scene. */
  wake(): void {
    void this.fetchAnalysis(this.scene, this.areLinesHidden ? null : (this.guess?.line ?? null));
    if (!this.scene.layers.includes("map") || this.key === this.askedMapKey) return;
    this.askedMapKey = this.key;
    void this.fetchMap(this.scene, this.key);
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  protected moved(index: number, x: number, y: number): Scene {
    return moving(this.scene, index, x, y);
  }

  private setGuess(guess: Guess | null, areLinesHidden: boolean): void {
    [this.guess, this.areLinesHidden] = [guess, areLinesHidden];
    this.changed();
  }

  private changed(): void {
    this.key = surroundingsKey(this.scene);
    this.wake();
    this.publish();
  }

  private publish(): void {
    for (const listener of this.listeners) listener();
  }

  private async receive(request: () => Promise<void>): Promise<void> {
    try {
      await request();
      this.problem = "";
    } catch (error) {
      this.askedMapKey = undefined;
      // Something else on the page restarted Python; the question still stands.
      if (isCancelled(error)) return this.wake();
      this.problem = (error as Error).message;
    }
    this.publish();
  }

  private fetchAnalysis = latest((scene: Scene, guess: Line | null) =>
    this.receive(async () => {
      const analysis = await askAnalysis(engine.call, scene, guess);
      // The first answer may be about where the point was when the download began. Showing it would jump.
      if (scene === this.scene || this.hasHeardFromPython) this.answer = { scene, analysis };
      this.hasHeardFromPython = true;
    }),
  );

  private fetchMap = latest((scene: Scene, key: string) =>
    this.receive(async () => {
      this.mapAnswer = { key, map: await askMap(engine.call, scene) };
    }),
  );
}

/** Redraws the component on every change of the model. */
export function useModel(model: ChartModel): ChartModel {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => model.subscribe(redraw), [model]);
  return model;
}

/** A model that lasts as long as the component. */
export function useChart(start: ChartStart, Model = ChartModel): ChartModel {
  return useModel(useState(() => new Model(start))[0]);
}
