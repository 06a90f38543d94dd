/** Marks in data units. Paths and lines go inside `Shapes`; dots and labels go outside it. */
import type { ComponentChildren } from "preact";
import { clamp, type Frame, type Pixel, round, useFrame } from "./frame";

/** A colour with a meaning; see `.tone-*` in tokens.css. */
export type Tone = string;

export interface Series {
  x: readonly number[];
  y: readonly number[];
}

export interface Line {
  intercept: number;
  slope: number;
}

type DataAttributes = Record<`data-${string}`, string | number | undefined>;

export const heightAt = (line: Line, x: number): number => line.intercept + line.slope * x;

// Browsers drop or hang on dashes that run millions of pixels off screen.
const REACH = [-1e5, 1e5] as const;

export const pixelsOf = (frame: Frame, { x, y }: Series): Pixel[] =>
  x.map((value, index) => [clamp(frame.x(value), REACH), clamp(frame.y(y[index] ?? 0), REACH)]);

export const pathThrough = (pixels: readonly Pixel[]): string =>
  pixels.length ? `M${pixels.map(([x, y]) => `${round(x)} ${round(y)}`).join("L")}` : "";

/** The stretch of a line that is in view. */
export function visiblePart({ view }: Frame, line: Line): Series {
  const crossings = view.y.map((y) => (y - line.intercept) / line.slope).sort((a, b) => a - b);
  const x = line.slope === 0 ? [...view.x] : crossings.map((crossing) => clamp(crossing, view.x));
  return { x, y: x.map((value) => heightAt(line, value)) };
}

/** Clips its children to the plot, and stretches them with it until the plot is measured. */
export function Shapes({ children }: { children: ComponentChildren }) {
  const { width, height, place } = useFrame();
  const corner = place([width, height]);
  return (
    <svg
      class="shapes"
      width={corner.x}
      height={corner.y}
      viewBox={`0 0 ${round(width)} ${round(height)}`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {children}
    </svg>
  );
}

export interface Stroke extends DataAttributes {
  tone: Tone;
  /** Any of "dashed", "dotted", "dash-dot" and "thin", separated by spaces. */
  pattern?: string;
}

export function Curve({ x, y, tone, pattern = "", ...data }: Series & Stroke) {
  const d = pathThrough(pixelsOf(useFrame(), { x, y }));
  return <path class={`stroke tone-${tone} ${pattern}`} d={d} {...data} />;
}

export function StraightLine({ line, tone, pattern = "", ...data }: { line: Line } & Stroke) {
  const frame = useFrame();
  const [from, to] = pixelsOf(frame, visiblePart(frame, line)) as [Pixel, Pixel];
  const ends = { x1: round(from[0]), y1: round(from[1]), x2: round(to[0]), y2: round(to[1]) };
  return <line class={`stroke tone-${tone} ${pattern}`} {...ends} {...data} />;
}

/** The area between two curves. */
export function Band(props: { x: number[]; low: number[]; high: number[]; tone: Tone }) {
  const frame = useFrame();
  const edge = (y: number[]) => pixelsOf(frame, { x: props.x, y });
  const d = `${pathThrough([...edge(props.low), ...edge(props.high).reverse()])}Z`;
  return <path class={`wash tone-${props.tone}`} d={d} />;
}

export interface DotProps extends DataAttributes {
  x: number;
  y: number;
  /** In pixels at the usual type size; dots grow with the type. */
  radius?: number;
  tone?: Tone;
  /** "ring" draws only the outline. */
  look?: "dot" | "ring";
}

export function Dot({ x, y, radius = 4, tone = "dot", look = "dot", ...data }: DotProps) {
  const frame = useFrame();
  const pixel: Pixel = [frame.x(x), frame.y(y)];
  const at = frame.place(pixel);
  const r = frame.contains(pixel) ? round((radius * frame.fontSize) / 13) : 0;
  return <circle class={`${look} tone-${tone}`} cx={at.x} cy={at.y} r={r} {...data} />;
}

export interface LabelProps {
  x: number;
  y: number;
  tone?: Tone;
  /** Distance from the anchor, in pixels at the usual type size. */
  gap?: number;
  /** Above the anchor's height, where a row of marks runs through it. */
  isRaised?: boolean;
  children: string;
}

/** The two ends of a label beside a spot, the nearer first. It takes whichever side has room. */
export function labelSpan({ width, fontSize }: Frame, [x, y]: Pixel, text: string, gap = 9): [Pixel, Pixel] {
  const offset = round((gap * fontSize) / 13);
  const reach = offset + text.length * fontSize * 0.64;
  const side = x + reach < width ? 1 : -1;
  return [
    [x + side * offset, y],
    [x + side * reach, y],
  ];
}

export function Label({ x, y, tone = "ink", gap, isRaised, children }: LabelProps) {
  const frame = useFrame();
  const pixel: Pixel = [frame.x(x), frame.y(y)];
  if (!frame.contains(pixel)) return null;
  const offset = round(labelSpan(frame, pixel, children, gap)[0][0] - pixel[0]);
  return (
    <text
      class={`label tone-${tone}`}
      {...frame.place(pixel)}
      dx={offset}
      dy={isRaised ? "-0.7em" : "0.35em"}
      text-anchor={offset > 0 ? "start" : "end"}
    >
      {children}
    </text>
  );
}
