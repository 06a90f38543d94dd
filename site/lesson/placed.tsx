import { EmbedFigureButton } from "../share/buttons";
import { FIGURES, type FigureModule } from "./figures";

export interface PlacedProps {
  id: string;
  module: FigureModule;
  start: unknown;
}

/** A figure as it stands in the article, at build time and in the page alike. */
export function Placed({ id, module: { Figure }, start }: PlacedProps) {
  const embed = (
    <EmbedFigureButton id={id} title={FIGURES[id]?.title ?? id}>
      <Figure start={start} />
    </EmbedFigureButton>
  );
  return <Figure start={start} actions={embed} />;
}
