/** The switchable layers under a chart's points. */
import type { InfluenceMap } from "../engine/generated";
import { type Frame, type Pixel, round, useFrame } from "./parts/frame";
import type { NamedCurve } from "./parts/labels";
import { pathThrough, pixelsOf } from "./parts/marks";
import type { Scene } from "./scene";

export function Residuals({
  scene,
  fitted,
  shape,
}: {
  scene: Scene;
  fitted: number[];
  shape: "stick" | "square";
}) {
  const frame = useFrame();
  const feet = pixelsOf(frame, { x: scene.x, y: fitted });
  const paths = pixelsOf(frame, scene).map(([x, y], index) => {
    const foot = feet[index] as Pixel;
    const stick = pathThrough([[x, y], foot]);
    // A square opens towards the middle of the plot, where there is room.
    const side = Math.abs(y - foot[1]) * (x < frame.width / 2 ? 1 : -1);
    return shape === "stick" ? stick : `${stick}h${round(side)}V${round(y)}Z`;
  });
  const look = shape === "stick" ? "stroke thin" : "wash outlined";
  return (
    <g data-layer={shape === "stick" ? "residuals" : "squares"}>
      <path class={`${look} tone-dot`} d={paths.toSpliced(scene.selected, 1).join("")} />
      <path class={`${look} tone-accent`} d={paths[scene.selected]} />
    </g>
  );
}

/** The map's own view may be one step behind the plot's, as after a zoom. */
function mapBox(frame: Frame, { view, resolution }: InfluenceMap) {
  const [left, bottom] = [frame.x(view.x[0]), frame.y(view.y[0])];
  const across = (frame.x(view.x[1]) - left) / resolution;
  const up = (frame.y(view.y[1]) - bottom) / resolution;
  return { left, bottom, across, up };
}

export function MapRegions({ map }: { map: InfluenceMap }) {
  const { left, bottom, across, up } = mapBox(useFrame(), map);
  // The map of the data that were just replaced may lie beyond what SVG can place.
  if (!(Math.hypot(left, bottom, across, up) < 1e9)) return null;
  return (
    <g data-layer="map" class="tone-map" transform={`matrix(${across} 0 0 ${up} ${left} ${bottom})`}>
      {map.regions.map(({ kind, label, outline }, index) => (
        <polygon key={index} class={`region-${kind} ${label ? "named" : ""}`} points={outline.join()} />
      ))}
    </g>
  );
}

export function mapCurves(frame: Frame, map: InfluenceMap): NamedCurve[] {
  const { left, bottom, across, up } = mapBox(frame, map);
  return map.regions.flatMap(({ label, outline }) => {
    if (!label) return [];
    const pixels = Array.from({ length: outline.length / 2 }, (_, corner): Pixel => {
      return [left + across * (outline[2 * corner] ?? 0), bottom + up * (outline[2 * corner + 1] ?? 0)];
    });
    return [{ text: label, tone: "map", pixels, isMinor: true }];
  });
}
