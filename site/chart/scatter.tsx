/** A chart's picture: its layers, lines, points and labels. */
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Statistic } from "./analysis";
import { MapRegions, mapCurves, Residuals } from "./layers";
import type { ChartModel } from "./model";
import { CurveLabels, type NamedCurve } from "./parts/curve-labels";
import { useFrame } from "./parts/frame";
import { Handle, settle } from "./parts/handle";
import {
  Band,
  Curve,
  Dot,
  Label,
  type Line,
  pixelsOf,
  Shapes,
  StraightLine,
  visiblePart,
} from "./parts/marks";
import { Plot } from "./parts/plot";
import { adding, LAYERS, type Layer, pointName, removing } from "./scene";

export const FIT_PATTERNS: Partial<Record<Layer, string>> = {
  quantile: "dash-dot",
  ransac: "dotted",
  theil_sen: "dashed",
  winsorised: "dash-dot",
  log: "dotted",
};

/** Area grows with Cook's distance up to 4, past which a dot would cover its neighbours. */
function sizedRadius(distance: Statistic | undefined): number {
  const capped = distance === "Inf" ? 4 : Math.min(4, Number(distance ?? 0));
  return Math.sqrt(6 + 110 * capped);
}

function Fits({ model }: { model: ChartModel }) {
  const { scene, lines, analysis, map } = model;
  const has = (layer: Layer) => scene.layers.includes(layer);
  return (
    <>
      {map && <MapRegions map={map} />}
      {has("band") && analysis?.band && (
        <g data-layer="band">
          <Band {...analysis.band} tone="accent" />
        </g>
      )}
      {lines.with && has("squares") && <Residuals scene={scene} line={lines.with} shape="square" />}
      {lines.with && has("residuals") && <Residuals scene={scene} line={lines.with} shape="stick" />}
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

function Names({ model }: { model: ChartModel }) {
  const frame = useFrame();
  const { scene, lines, map, guess } = model;
  const named = (line: Line | null, text: string, tone: string): NamedCurve[] =>
    line ? [{ text, tone, pixels: pixelsOf(frame, visiblePart(frame, line)).reverse() }] : [];
  const solid = model.isPreview ? "preview" : lines.without ? "with this point" : "least squares";
  const curves = [
    ...named(lines.with, solid, "accent"),
    ...named(lines.without, "without it", "compare"),
    ...named(guess?.line ?? null, "your guess", "ink"),
    ...model.fits.map(([layer, fit]) => ({
      text: LAYERS[layer],
      tone: layer,
      pixels: pixelsOf(frame, fit).reverse(),
    })),
  ];
  const dots = pixelsOf(frame, scene);
  // Contour names stay put during a drag, so that only what the drag changes moves.
  const contourNames = useMemo(() => {
    const corridor = lines.without ? pixelsOf(frame, visiblePart(frame, lines.without)) : [];
    return map && <CurveLabels curves={mapCurves(frame, map)} dots={dots} corridor={corridor} />;
  }, [map, frame]);
  return (
    <>
      {contourNames}
      <CurveLabels curves={curves} dots={dots} focus={dots[scene.selected]} />
    </>
  );
}

function Points({ model }: { model: ChartModel }) {
  const { scene, guess } = model;
  const { selected, view } = scene;
  const sizes = scene.layers.includes("sizes") ? model.analysis?.cooks_distances : null;
  const { width } = useFrame();
  const usual = scene.x.length > 300 ? 2.5 : width < 400 ? 3.25 : 4.25;
  const [x, y] = [scene.x[selected] ?? 0, scene.y[selected] ?? 0];
  const copies = scene.x.filter((value, index) => value === x && scene.y[index] === y).length;
  const tag = [scene.names[selected], copies > 1 && `×${copies}`].filter(Boolean).join(" ");
  const isGuessing = guess && model.areLinesHidden;
  const radius = sizes ? Math.max(5, sizedRadius(sizes[selected])) : 7;
  return (
    <>
      <g class={sizes ? "sized" : undefined}>
        {scene.x.map((atX, index) => {
          if (index === selected && !isGuessing) return null;
          const atY = scene.y[index] ?? 0;
          const size = sizes ? sizedRadius(sizes[index]) : usual;
          return (
            <Dot key={index} x={atX} y={atY} radius={size} data-point={index} data-x={atX} data-y={atY} />
          );
        })}
      </g>
      {tag && !isGuessing && (
        <Label x={x} y={y} tone="accent" gap={radius + 11}>
          {tag}
        </Label>
      )}
      {isGuessing ? (
        <Handle
          key="guess"
          name="An end of your line"
          tone="ink"
          points={guess.ends}
          selected={guess.held}
          onGrab={(held) => model.moveGuess(model.guess?.ends ?? guess.ends, held)}
          onMove={(held, toX, toY) =>
            model.moveGuess({ x: guess.ends.x.with(held, toX), y: guess.ends.y.with(held, toY) }, held)
          }
          onDraw={(atX, atY) => {
            model.moveGuess({ x: [atX, atX], y: [atY, atY] }, 1);
            return 1;
          }}
        />
      ) : (
        <Handle
          key="point"
          name={pointName(scene, selected)}
          points={scene}
          selected={selected}
          radius={radius}
          onGrab={(index) => model.select(index)}
          onMove={(index, toX, toY) => model.move(index, toX, toY)}
          onRelease={() => model.release()}
          onCancel={() => model.cancel()}
          onDelete={() => model.edit(removing(model.scene))}
          onEmpty={(atX, atY) => model.edit(adding(model.scene, settle(atX, view.x), settle(atY, view.y)))}
        />
      )}
    </>
  );
}

/** `children` are further marks, drawn over the lines and under the points. */
export function Scatter({ model, children }: { model: ChartModel; children?: ComponentChildren }) {
  const { scene, guess } = model;
  const label = `Scatter plot of ${scene.y_label} against ${scene.x_label}, with ${scene.x.length} points.`;
  const idle = guess && model.areLinesHidden ? 1 - guess.held : null;
  return (
    <Plot view={scene.view} label={label} xLabel={scene.x_label} yLabel={scene.y_label}>
      <Shapes>
        <Fits model={model} />
        {guess?.line && <StraightLine line={guess.line} tone="ink" pattern="dotted" data-line="guess" />}
      </Shapes>
      {!model.areLinesHidden && children}
      <Names model={model} />
      {idle !== null && (
        <Dot x={guess?.ends.x[idle] ?? 0} y={guess?.ends.y[idle] ?? 0} radius={7} tone="ink" />
      )}
      <Points model={model} />
    </Plot>
  );
}
