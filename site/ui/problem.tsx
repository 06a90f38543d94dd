/** What went wrong, in words, with the faulty part of a formula or rule marked. */
import type { ComponentChildren } from "preact";
import { explained, type Mistake } from "../engine/replies";

export function MarkedMistake({ source, start, end }: Mistake) {
  // Python counts code points.
  const part = (from: number, to?: number) => [...source].slice(from, to).join("");
  return (
    <code class="mistake">
      {part(0, start)}
      <mark>{part(start, end).trim() ? part(start, end) : "\u00a0"}</mark>
      {part(end)}
    </code>
  );
}

export function Problem({ error, children }: { error: Error; children?: ComponentChildren }) {
  const { text, mistake } = explained(error);
  return (
    <p class="problem" role="alert">
      {text}
      {mistake && <MarkedMistake {...mistake} />}
      {children}
    </p>
  );
}
