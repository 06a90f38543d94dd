import type { FigureModule } from "./figures";

export interface PlacedProps {
  id: string;
  module: FigureModule;
  start: unknown;
}

/** A figure as it stands in the article, at build time and in the page alike. */
export function Placed({ module, start }: PlacedProps) {
  return <module.Figure start={start} />;
}
