import { render } from "preact-render-to-string";
import type { Call } from "../engine/client";
import { FIGURES } from "../lesson/figures";
import { figureFile } from "./figure-source";

export async function prerender(call: Call) {
  const files: Record<string, string> = {};
  for (const [id, { load }] of Object.entries(FIGURES))
    files[figureFile(id)] = JSON.stringify(await (await load()).prepare(call));
  return {
    files,
    title: "A Leverline chart",
    description: "Drag a point and watch the fit follow.",
    body: render(
      <>
        <header class="visually-hidden">
          <h1>A Leverline chart</h1>
        </header>
        <main />
        <noscript>This chart needs JavaScript.</noscript>
      </>,
    ),
  };
}
