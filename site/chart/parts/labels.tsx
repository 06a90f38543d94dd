/** A plot's names, kept clear of each other: those of points beside them, and those of curves along them. */
import { type Frame, type Pixel, useFrame } from "./frame";
import { Label, type LabelProps, labelSpan, type Tone } from "./marks";
import { textWidth } from "./text";

export interface NamedCurve {
  text: string;
  tone: Tone;
  /** The label goes as near to the first pixel as it can. */
  pixels: readonly Pixel[];
  /** A minor label is left out when it finds no clear place. */
  isMinor?: boolean;
}

interface Placement {
  isLeftward: boolean;
  angle: number;
  /** The curve turns so sharply here that straight text would leave it. */
  cutsCorner: boolean;
  /** Spots along the text, which other labels keep away from. */
  footprint: Pixel[];
}

const STEP = 8;

const cell = (pixels: number): number => Math.round(pixels / 4);

const distance = (a: Pixel, b: Pixel): number => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/** Spots about a step apart, without the last. A loop, since a drag makes thousands of these a frame. */
function between([x, y]: Pixel, to: Pixel): Pixel[] {
  const steps = Math.min(400, Math.ceil(distance([x, y], to) / STEP));
  const spots: Pixel[] = [];
  for (let step = 0; step < steps; step++)
    spots.push([x + ((to[0] - x) * step) / steps, y + ((to[1] - y) * step) / steps]);
  return spots;
}

const evenlySpaced = (pixels: readonly Pixel[]): Pixel[] =>
  pixels.slice(1).flatMap((to, index) => between(pixels[index] as Pixel, to));

function* placements(frame: Frame, path: Pixel[], text: string): Generator<Placement> {
  const length = textWidth(text, 0.9 * frame.fontSize);
  const isInside = ([x, y]: Pixel) => x > 6 && x < frame.width - 6 && y > 8 && y < frame.height - 8;
  let far = 0;
  for (const [near, start] of path.entries()) {
    while (far < path.length && distance(start, path[far] as Pixel) < length) far++;
    const end = path[far];
    if (!end) return;
    if (!frame.contains(start) || !frame.contains(end)) continue;
    const angle = Math.atan((end[1] - start[1]) / (end[0] - start[0]));
    const [x, y] = path[(near + far) >> 1] as Pixel;
    const bulge = (y - start[1]) * Math.cos(angle) - (x - start[0]) * Math.sin(angle);
    const cutsCorner = Math.abs(bulge) > frame.fontSize / 2;
    for (const lift of [0.8 * frame.fontSize, -0.85 * frame.fontSize]) {
      const [across, up] = [lift * Math.sin(angle), lift * Math.cos(angle)];
      const from: Pixel = [start[0] + across, start[1] - up];
      const to: Pixel = [end[0] + across, end[1] - up];
      if (!isInside(from) || !isInside(to)) continue;
      const footprint = between(from, to);
      footprint.push(to);
      yield { isLeftward: end[0] < start[0], angle, cutsCorner, footprint };
    }
  }
}

/** Marks the cells around what is drawn, so that testing a spot is one look-up. Each owner has a bit. */
class Occupancy {
  private readonly columns: number;
  private readonly cells: Uint32Array;

  constructor({ width, height }: Frame) {
    this.columns = cell(width) + 1;
    this.cells = new Uint32Array(this.columns * (cell(height) + 1));
  }

  add(spots: readonly Pixel[], reach: number, owner = 1): void {
    const around = cell(reach);
    for (const [x, y] of spots) {
      const right = Math.min(cell(x) + around, this.columns - 1);
      const bottom = Math.min(cell(y) + around, this.cells.length / this.columns - 1);
      for (let row = Math.max(cell(y) - around, 0); row <= bottom; row++)
        for (let column = Math.max(cell(x) - around, 0); column <= right; column++) {
          const index = row * this.columns + column;
          this.cells[index] = (this.cells[index] as number) | owner;
        }
    }
  }

  hits(spots: readonly Pixel[], owners = 1): number {
    let count = 0;
    for (const spot of spots)
      if ((this.cells[cell(spot[1]) * this.columns + cell(spot[0])] ?? 0) & owners) count++;
    return count;
  }
}

export interface LabelsProps {
  /** Most important first. */
  curves: NamedCurve[];
  /** Dots that labels should not cover. */
  dots?: readonly Pixel[];
  /** A spot that needs more room, such as the point under the finger. */
  focus?: Pixel;
  /** Names beside points, most important first. One that would run into an earlier one is left out. */
  points?: LabelProps[];
  /** Paths to keep well away from. */
  corridors?: (readonly Pixel[])[];
}

export function Labels({ curves, dots = [], focus, points = [], corridors = [] }: LabelsProps) {
  const frame = useFrame();
  const paths = curves.map((curve) => evenlySpaced(curve.pixels));
  const marks = new Occupancy(frame);
  const words = new Occupancy(frame);
  marks.add(dots.slice(0, 300), 0.6 * frame.fontSize);
  marks.add(paths.filter((_, index) => !curves[index]?.isMinor).flat(), 0.3 * frame.fontSize);
  const beside = points.map((label, index) => {
    const span = labelSpan(frame, [frame.x(label.x), frame.y(label.y)], label.children, label.gap);
    const spots = [...evenlySpaced(span), ...span];
    if (words.hits(spots)) return null;
    words.add(spots, frame.fontSize);
    return <Label key={index} {...label} />;
  });
  if (focus) words.add([focus], 2.2 * frame.fontSize);
  words.add(corridors.flatMap(evenlySpaced), 2.2 * frame.fontSize);
  // A label that is as near to another curve as to its own could be taken for that one's.
  const rivals = new Occupancy(frame);
  for (const [index, path] of paths.entries()) rivals.add(path, 0.7 * frame.fontSize, 1 << index);
  const named = new Set<string>();
  const labels = curves.map(({ text, tone, isMinor }, index) => {
    if (named.has(text)) return null;
    let best: Placement | undefined;
    let fewest = isMinor ? 2 : Infinity;
    for (const placement of placements(frame, paths[index] ?? [], text)) {
      const { footprint, cutsCorner } = placement;
      const flaws = isMinor ? 0 : rivals.hits(footprint, ~(1 << index)) / 2 + (cutsCorner ? 20 : 0);
      const hits = marks.hits(footprint) + 10 * words.hits(footprint) + flaws;
      if (hits < fewest) [best, fewest] = [placement, hits];
      if (hits === 0) break;
    }
    if (!best) return null;
    named.add(text);
    words.add(best.footprint, frame.fontSize);
    return (
      <svg key={text} class="anchor" {...frame.place(best.footprint[0] as Pixel)} aria-hidden="true">
        <text
          class={`label tone-${tone} ${isMinor ? "minor" : ""}`}
          transform={`rotate(${Math.round((best.angle * 180) / Math.PI)})`}
          dy="0.35em"
          text-anchor={best.isLeftward ? "end" : "start"}
        >
          {text}
        </text>
      </svg>
    );
  });
  return (
    <g>
      {labels}
      {beside}
    </g>
  );
}
