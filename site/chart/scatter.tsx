/** A chart's picture: its layers, lines, points and labels. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Chances, Readout } from "../engine/generated";
import type { Guess } from "./guess";
import { MapRegions, mapCurves, Residuals } from "./layers";
import type { ChartModel } from "./model";
import { type Pixel, useFrame } from "./parts/frame";
import { Handle, snap } from "./parts/handle";
import { Labels, type NamedCurve } from "./parts/labels";
import {
  Band,
  Curve,
  Dot,
  DotCloud,
  heightAt,
  type LabelProps,
  type Line,
  labelSpan,
  pixelsOf,
  type Series,
  Shapes,
  StraightLine,
  type Stroke,
  visiblePart,
} from "./parts/marks";
import { Plot } from "./parts/plot";
import { adding, isYesNo, LAYERS, type Layer, pointName, removing } from "./scene";

export const FIT_PATTERNS: Partial<Record<Layer, string>> = {
  quantile: "dash-dot",
  ransac: "dotted",
  theil_sen: "dashed",
  winsorised: "dash-dot",
  log: "dotted",
};

/** Area grows with Cook's distance up to 4, past which a dot would cover its neighbours. */
function sizedRadius(distance: Readout["value"] | undefined): number {
  const capped = distance === "Inf" ? 4 : Math.min(4, Number(distance ?? 0));
  return Math.sqrt(6 + 110 * capped);
}

function selectedRadius({ scene, analysis }: ChartModel): number {
  const sizes = scene.layers.includes("sizes") ? analysis?.cooks_distances : null;
  return sizes ? Math.max(5, sizedRadius(sizes[scene.selected])) : 7;
}

/** The selected point's name, and how many points share its spot. */
function selectedLabel(model: ChartModel): LabelProps[] {
  const { scene } = model;
  const [x, y] = [scene.x[scene.selected] ?? 0, scene.y[scene.selected] ?? 0];
  const copies = scene.x.filter((value, index) => value === x && scene.y[index] === y).length;
  const children = [scene.names[scene.selected], copies > 1 && `×${copies}`].filter(Boolean).join(" ");
  const isGuessing = model.guess && model.areLinesHidden;
  const look = isGuessing ? { tone: "ink" } : { tone: "accent", gap: selectedRadius(model) + 11 };
  return children ? [{ x, y, children, isRaised: isYesNo(scene), ...look }] : [];
}

function Fits({ model }: { model: ChartModel }) {
  const { scene, lines, analysis, map } = model;
  const has = (layer: Layer) => model.draws(layer);
  const line = lines.with;
  const fitted = line ? scene.x.map((x) => heightAt(line, x)) : analysis?.fitted;
  const regions = useMemo(() => map && <MapRegions map={map} />, [map]);
  return (
    <>
      {regions}
      {has("band") && analysis?.band && (
        <g data-layer="band">
          <Band {...analysis.band} tone="accent" />
        </g>
      )}
      {fitted && has("squares") && <Residuals scene={scene} fitted={fitted} shape="square" />}
      {fitted && has("residuals") && <Residuals scene={scene} fitted={fitted} shape="stick" />}
      {model.fits.map(([layer, { x, y }]) => (
        <Curve key={layer} x={x} y={y} tone={layer} pattern={FIT_PATTERNS[layer]} data-line={layer} />
      ))}
      {lines.with && <StraightLine line={lines.with} tone="accent" data-line="with" />}
      {lines.without && (
        <StraightLine line={lines.without} tone="compare" pattern="dashed" data-line="without" />
      )}
    </>
  );
}

function SceneLabels({ model, extra }: { model: ChartModel; extra: FurtherCurve[] }) {
  const frame = useFrame();
  const { scene, lines, map, guess } = model;
  const named = (line: Line | null, text: string, tone: string): NamedCurve[] =>
    line ? [{ text, tone, pixels: pixelsOf(frame, visiblePart(frame, line)).reverse() }] : [];
  const solid = model.isPreview ? "preview" : lines.without ? "with this point" : "least squares";
  const curves = [
    ...named(lines.with, solid, "accent"),
    ...named(lines.without, "without it", "compare"),
    ...named(guess?.line ?? null, "your guess", "ink"),
    ...extra.map((curve) => ({ ...curve, pixels: pixelsOf(frame, curve).reverse() })),
    ...model.fits.map(([layer, fit]) => ({
      text: LAYERS[layer],
      tone: layer,
      pixels: pixelsOf(frame, fit).reverse(),
    })),
  ];
  const dots = pixelsOf(frame, scene);
  const [focus, label] = [dots[scene.selected], selectedLabel(model)];
  const guessEnd = guess && model.areLinesHidden ? pixelsOf(frame, guess.ends)[guess.selected] : null;
  // Contour names stay put during a drag, so that only what the drag changes moves.
  const contourNames = useMemo(() => {
    const corridors = [
      ...curves.slice(0, 2).map(({ pixels }) => pixels),
      ...label.map(({ children, gap }) => labelSpan(frame, focus as Pixel, children, gap)),
    ];
    return map && <Labels curves={mapCurves(frame, map)} dots={dots} focus={focus} corridors={corridors} />;
  }, [map, frame, !lines.with]);
  return (
    <>
      {contourNames}
      <Labels curves={curves} dots={dots} focus={guessEnd ?? focus} points={label} />
    </>
  );
}

/** The two ends of the line that the visitor is drawing. */
export function GuessHandle({ model, guess }: { model: ChartModel; guess: Guess }) {
  const other = 1 - guess.selected;
  return (
    <>
      <Dot x={guess.ends.x[other] ?? 0} y={guess.ends.y[other] ?? 0} radius={7} tone="ink" />
      <Handle
        name="An end of your line"
        tone="ink"
        points={guess.ends}
        selected={guess.selected}
        onGrab={(end) => model.selectGuessEnd(end)}
        onMove={(end, toX, toY) => model.moveGuessEnd(end, toX, toY)}
        onRelease={() => model.release()}
        onCancel={() => model.cancel()}
        // A press places one end and a drag then carries the other, so two clicks also draw a line.
        onDraw={(atX, atY) => {
          model.moveGuessEnd(other, atX, atY);
          return guess.selected;
        }}
      />
    </>
  );
}

/** `children` go over the dots and under the handle. */
function Points({ model, keepsPoints, children }: Omit<ScatterProps, "curves">) {
  const { scene, guess } = model;
  const { selected, view } = scene;
  const sizes = scene.layers.includes("sizes") ? model.analysis?.cooks_distances : null;
  const { width, isStatic } = useFrame();
  const usual = scene.x.length > 300 ? 2.5 : width < 400 ? 3.25 : 4.25;
  const isGuessing = guess && model.areLinesHidden;
  return (
    <>
      <g class={sizes ? "sized" : undefined}>
        {isStatic && <DotCloud x={scene.x} y={scene.y} radius={usual} />}
        {scene.x.map((atX, index) => {
          if (isStatic || (index === selected && !isGuessing)) return null;
          const atY = scene.y[index] ?? 0;
          const size = sizes ? sizedRadius(sizes[index]) : usual;
          return (
            <Dot key={index} x={atX} y={atY} radius={size} data-point={index} data-x={atX} data-y={atY} />
          );
        })}
      </g>
      {children}
      {isGuessing ? (
        <GuessHandle model={model} guess={guess} />
      ) : (
        <Handle
          name={pointName(scene, selected)}
          points={scene}
          selected={selected}
          radius={selectedRadius(model)}
          isYesNo={isYesNo(scene)}
          onGrab={(index) => model.select(index)}
          onMove={(index, toX, toY) => model.move(index, toX, toY)}
          onRelease={() => model.release()}
          onCancel={() => model.cancel()}
          onDelete={keepsPoints ? undefined : () => model.edit(removing(model.scene))}
          onEmpty={
            keepsPoints
              ? undefined
              : (atX, atY) => model.edit(adding(model.scene, snap(atX, view.x), snap(atY, view.y)))
          }
        />
      )}
    </>
  );
}

export interface FurtherCurve extends Series, Stroke {
  text: string;
}

export interface ScatterProps {
  model: ChartModel;
  /** Drawn and named along with the chart's own lines, and hidden with them. */
  curves?: FurtherCurve[];
  /** Points can be moved, but not added or removed. */
  keepsPoints?: boolean;
  /** Further marks, drawn over the lines and under the points. */
  children?: ComponentChildren;
}

const OUTCOME_TICKS = ["No", "50%", "Yes"].map((text, index) => ({ text, value: index / 2 }));

function logisticCurves(model: ChartModel): FurtherCurve[] {
  const named = (curve: Chances | null | undefined, name: string, stroke: Stroke) =>
    curve ? [{ x: curve.x, y: curve.y, text: name, ...stroke }] : [];
  const { curve_with, curve_without } = model.analysis ?? {};
  const without = model.draws("without") ? curve_without : null;
  return [
    ...named(curve_with, without ? "with this point" : "logistic fit", {
      tone: "accent",
      "data-line": "with",
    }),
    ...named(without, "without it", { tone: "compare", pattern: "dashed", "data-line": "without" }),
  ];
}

export function Scatter({ model, curves = [], keepsPoints, children }: ScatterProps) {
  const extra = model.areLinesHidden ? [] : [...logisticCurves(model), ...curves];
  const { scene, guess } = model;
  const label = `Scatter plot of ${scene.y_label} against ${scene.x_label}, with ${scene.x.length} points.`;
  return (
    <Plot
      view={scene.view}
      label={label}
      xLabel={scene.x_label}
      yLabel={scene.y_label}
      yTicks={isYesNo(scene) ? OUTCOME_TICKS : undefined}
      dateAxes={scene.date_axes}
    >
      <Shapes>
        <Fits model={model} />
        {extra.map(({ text, ...curve }) => (
          <Curve key={text} {...curve} />
        ))}
        {guess?.line && <StraightLine line={guess.line} tone="ink" pattern="dotted" data-line="guess" />}
      </Shapes>
      {children}
      <Points model={model} keepsPoints={keepsPoints}>
        <SceneLabels model={model} extra={extra} />
      </Points>
    </Plot>
  );
}
