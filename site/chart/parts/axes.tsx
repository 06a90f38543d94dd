import { type Scale, useFrame } from "./frame";

export interface Tick {
  value: number;
  text: string;
}

const PIXELS_PER_TICK = { x: 6.5, y: 4.5 };

const formats: Partial<Record<string, Intl.NumberFormat>> = {};

/** Round ticks, with as many digits as tell them apart. */
function ticksOf(scale: Scale, count: number): Tick[] {
  const values = scale.ticks(Math.max(3, count));
  const largest = Math.max(...values.map(Math.abs));
  const notation = largest >= 1e15 || largest < 1e-3 ? "scientific" : largest >= 1e4 ? "compact" : null;
  // Making a number format costs more than a frame's drawing, and plain numbers need none.
  if (notation)
    formats[notation] ??= new Intl.NumberFormat("en", {
      notation,
      maximumSignificantDigits: 15,
      useGrouping: false,
    });
  const text = (value: number) => (notation && value && formats[notation]?.format(value)) || String(value);
  return values.map((value) => ({ value, text: text(value).replaceAll("-", "−") }));
}

export function Axes({ xTicks, yTicks }: { xTicks?: Tick[]; yTicks?: Tick[] }) {
  const frame = useFrame();
  const { width, height, fontSize, place } = frame;
  const roomy = ticksOf(frame.x, width / fontSize / PIXELS_PER_TICK.x);
  const every = Math.ceil((0.65 * fontSize * roomy.reduce((sum, t) => sum + t.text.length + 1, 0)) / width);
  const across = xTicks ?? roomy.filter((_, index) => index % every === 0);
  const up = yTicks ?? ticksOf(frame.y, height / fontSize / PIXELS_PER_TICK.y);
  return (
    <g class="axes">
      {across.map(({ value, text }) => {
        const { x, y } = place([frame.x(value), height]);
        return (
          <g key={value}>
            <line x1={x} x2={x} y1={0} y2={y} />
            <text x={x} y={y} dy="1.3em" text-anchor="middle">
              {text}
            </text>
          </g>
        );
      })}
      {up.map(({ value, text }) => {
        const { x, y } = place([width, frame.y(value)]);
        // A label too long for the margin sits inside the plot, on its grid line.
        const fits = up.every((tick) => tick.text.length <= 5);
        return (
          <g key={value}>
            <line x1={0} x2={x} y1={y} y2={y} />
            <text y={y} dx={fits ? -6 : 4} dy={fits ? "0.35em" : -3} text-anchor={fits ? "end" : "start"}>
              {text}
            </text>
          </g>
        );
      })}
    </g>
  );
}
