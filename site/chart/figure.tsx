/** Draws any `Figure` of leverline/figures/marks.py. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Figure, Places, Points, Rectangles } from "../engine/generated";
import { type AxisName, type Pixel, round, useFrame } from "./parts/frame";
import { Labels } from "./parts/labels";
import { Curve, Dot, DotCloud, pixelsOf, Shapes } from "./parts/marks";
import { Plot } from "./parts/plot";
import type { Tick } from "./parts/ticks";

const TONES = { data: "dot", matter: "accent", with: "accent", without: "compare", guide: "muted" };
/** Clear of the halo that a dot gets when it is picked. */
const LABEL_GAP = 15;
const PATTERNS: Partial<Record<Points["role"], string>> = {
  without: "dashed",
  guide: "thin dashed",
  data: "thin",
};

/** Every dot of a figure, with its row, as a `Handle` wants them. */
export function dotsOf(figure: Figure): Places {
  const marks = figure.marks.filter((mark) => mark.mark === "points");
  const all = (key: "x" | "y" | "row") => marks.flatMap((mark) => mark[key]);
  return { x: all("x"), y: all("y"), row: all("row") };
}

/** One path for each shade, as a density has thousands of cells. */
function Shades({ mark }: { mark: Rectangles }) {
  const frame = useFrame();
  const corners = pixelsOf(frame, { x: mark.x0, y: mark.y0 });
  const paths = new Map<number, string>();
  pixelsOf(frame, { x: mark.x1, y: mark.y1 }).forEach(([right, top], index) => {
    const [left, bottom] = corners[index] as Pixel;
    const shade = Math.round((mark.shade[index] ?? 1) * 20) / 20;
    const outline = `M${round(left)} ${round(bottom)}H${round(right)}V${round(top)}H${round(left)}Z`;
    paths.set(shade, (paths.get(shade) ?? "") + outline);
  });
  return (
    <g class={`tone-${TONES[mark.role]}`} fill="currentColor">
      {[...paths].map(([shade, d]) => (
        <path key={shade} d={d} fill-opacity={shade} />
      ))}
    </g>
  );
}

function Marks({ figure }: { figure: Figure }) {
  const frame = useFrame();
  const points = figure.marks.filter((mark) => mark.mark === "points");
  const dots = dotsOf(figure);
  const labels = points.flatMap(({ x, y, labels, role }) =>
    labels.map((children, index) => {
      const at = { x: x[index] ?? 0, y: y[index] ?? 0 };
      return { ...at, children, tone: TONES[role], gap: LABEL_GAP, isRaised: figure.kind === "box" };
    }),
  );
  const usual = dots.row.length > 300 ? 2.25 : 3.5;
  const curves = figure.marks.flatMap((mark) =>
    mark.mark === "line" && mark.label
      ? [{ text: mark.label, tone: TONES[mark.role], pixels: pixelsOf(frame, mark).reverse() }]
      : [],
  );
  return (
    <>
      <Shapes>
        {figure.marks.map((mark, index) =>
          mark.mark === "rectangles" ? (
            <Shades key={index} mark={mark} />
          ) : mark.mark === "line" ? (
            <Curve key={index} x={mark.x} y={mark.y} tone={TONES[mark.role]} pattern={PATTERNS[mark.role]} />
          ) : null,
        )}
      </Shapes>
      {points.map(({ x, y, row, role }) =>
        frame.isStatic && role === "data" ? (
          <DotCloud key={role} x={x} y={y} radius={usual} />
        ) : (
          row.map((number, index) => (
            <Dot
              key={number}
              x={x[index] ?? 0}
              y={y[index] ?? 0}
              radius={role === "data" ? usual : 5}
              tone={TONES[role]}
              data-dot={number}
            />
          ))
        ),
      )}
      <Labels curves={curves} points={labels} dots={pixelsOf(frame, dots).reverse()} />
    </>
  );
}

/** `children` go on top, and redraw without the figure: a `Handle`, rings, a brush. */
export function FigurePlot({
  figure,
  dateAxes,
  xTicks,
  children,
}: {
  figure: Figure;
  dateAxes?: AxisName[];
  xTicks?: Tick[];
  children?: ComponentChildren;
}) {
  const { x, y } = figure;
  const marks = useMemo(() => <Marks figure={figure} />, [figure]);
  return (
    <Plot
      view={{ x: [x.low, x.high], y: [y.low, y.high] }}
      label={`${figure.title}. ${figure.caption}`}
      xLabel={x.label}
      yLabel={y.label}
      xTicks={x.label ? xTicks : []}
      dateAxes={dateAxes}
      yTicks={y.label ? undefined : []}
    >
      {marks}
      {children}
    </Plot>
  );
}
