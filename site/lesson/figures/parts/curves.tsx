import { useFrame } from "../../../chart/parts/frame";
import { Labels } from "../../../chart/parts/labels";
import { Curve, pixelsOf, type Series, Shapes } from "../../../chart/parts/marks";
import type { FurtherCurve } from "../../../chart/scatter";

/** Curves, each named near its last point and clear of `dots`. */
export function NamedCurves({ curves, dots }: { curves: FurtherCurve[]; dots?: Series }) {
  const frame = useFrame();
  return (
    <>
      <Shapes>
        {curves.map(({ text, ...curve }) => (
          <Curve key={text} {...curve} />
        ))}
      </Shapes>
      <Labels
        curves={curves.map((curve) => ({ ...curve, pixels: pixelsOf(frame, curve).reverse() }))}
        dots={dots && pixelsOf(frame, dots)}
      />
    </>
  );
}

/** Ticks for an axis that is drawn in powers of ten. */
export const logTicks = (...values: number[]) =>
  values.map((value) => ({ value: Math.log10(value), text: String(value) }));
