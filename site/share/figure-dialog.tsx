import type { ComponentChildren } from "preact";
import { EmbedDialog } from "./embed-dialog";

export interface EmbeddableFigure {
  id: string;
  title: string;
  /** The figure as it first shows. */
  children: ComponentChildren;
}

export function FigureEmbedDialog({ id, title, children, onClose }: EmbeddableFigure & { onClose(): void }) {
  return (
    <EmbedDialog
      title={title}
      settings={{ figure: id }}
      fragment={`figure-${id}`}
      alt={`A figure from Leverline’s lesson on the rows that control a regression: ${title}.`}
      preview={children}
      onClose={onClose}
    >
      <p class="share-lead">Readers get the figure as it first shows, with all its controls.</p>
    </EmbedDialog>
  );
}
