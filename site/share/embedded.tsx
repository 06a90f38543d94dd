/** What an embed looks like: in an iframe, in an element, and in the Embed dialog's preview. */
import type { ComponentChildren } from "preact";
import { Chart, type Control } from "../chart/chart";
import type { ChartModel } from "../chart/model";
import type { Theme } from "./embed-settings";
import "./embedded.css";

export function EmbedFrame({ theme, children }: { theme: Theme; children: ComponentChildren }) {
  return (
    <div class="embed" data-theme={theme} lang="en">
      {children}
    </div>
  );
}

export function EmbeddedChart({ model, controls }: { model: ChartModel; controls: Control[] }) {
  return (
    <div data-chart="main">
      <Chart model={model} controls={controls} />
    </div>
  );
}
