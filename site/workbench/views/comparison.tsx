/** A second line that changes without its figure: the fit without some rows, or with one moved. */
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { dotsOf } from "../../chart/figure";
import { useFrame } from "../../chart/parts/frame";
import { Labels } from "../../chart/parts/labels";
import {
  Curve,
  type Line,
  pixelsOf,
  type Series,
  Shapes,
  StraightLine,
  visiblePart,
} from "../../chart/parts/marks";
import type { Figure } from "../../engine/generated";

export interface Comparison {
  kind: string;
  line: Line | null;
  curve?: Series | null;
  text: string;
  marks?: ComponentChildren;
}

/** The figure without its own second line, and with its first left for `ComparisonLine` to name. */
export const withRoomToCompare = (figure: Figure): Figure => ({
  ...figure,
  marks: figure.marks
    .filter(({ role }) => role !== "without")
    .map((mark) => (mark.mark === "line" && mark.role === "with" ? { ...mark, label: "" } : mark)),
});

export function ComparisonLine({ figure, comparison }: { figure: Figure; comparison: Comparison }) {
  const frame = useFrame();
  const { kind, line, curve, text, marks } = comparison;
  const dots = useMemo(() => pixelsOf(frame, dotsOf(figure)).reverse(), [frame, figure]);
  const curves = [
    {
      text,
      tone: "compare",
      pixels: pixelsOf(frame, line ? visiblePart(frame, line) : (curve as Series)).reverse(),
    },
    ...figure.marks.flatMap((mark) =>
      mark.mark === "line" && mark.role === "with"
        ? [{ text: "as it is", tone: "accent", pixels: pixelsOf(frame, mark).reverse() }]
        : [],
    ),
  ];
  return (
    <>
      {marks}
      <Shapes>
        {line && (
          <StraightLine
            line={line}
            tone="compare"
            pattern="dashed"
            data-line={kind}
            data-slope={line.slope}
          />
        )}
        {curve && <Curve {...curve} tone="compare" pattern="dashed" data-line={kind} />}
      </Shapes>
      <Labels curves={curves} dots={dots} />
    </>
  );
}
