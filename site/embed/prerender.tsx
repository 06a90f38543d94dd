import { render } from "preact-render-to-string";
import type { Call } from "../engine/client";
import { prepareFigures } from "../lesson/starts";
import { figureFile } from "./figure-source";

export async function prerender(call: Call) {
  const starts = Object.entries(await prepareFigures(call));
  return {
    files: Object.fromEntries(starts.map(([id, start]) => [figureFile(id), JSON.stringify(start)])),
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
