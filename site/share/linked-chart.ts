import { useEffect, useState } from "preact/hooks";
import type { ChartModel } from "../chart/model";
import { fragmentSettings } from "./fragment";

/** A link to any copy of the site opens here when pasted, which is how it reaches the offline file. */
function openPastedLink(event: ClipboardEvent): void {
  const fragment = /^\S*(#chart=\S+)$/.exec(event.clipboardData?.getData("text").trim() ?? "")?.[1];
  const field = (event.target as Element).closest?.("input, textarea");
  if (!fragment || (field && !field.closest("[data-chart=main]"))) return;
  event.preventDefault();
  field?.closest("dialog")?.close();
  if (location.hash === fragment) dispatchEvent(new Event("hashchange"));
  else location.hash = fragment;
}

/** Shows the chart in the page's address, now and when that changes. Returns why it cannot, or "". */
export function useLinkedChart(model: ChartModel): string {
  const [problem, setProblem] = useState("");
  useEffect(() => {
    async function follow() {
      const { hash } = location;
      const packed = fragmentSettings(hash).get("chart");
      if (packed === null) return;
      try {
        const state = await (await import("./link")).unpack(packed);
        if (location.hash !== hash) return;
        model.open(state.scene);
        if (state.areLinesHidden) model.hideLines();
        setProblem("");
      } catch (error) {
        setProblem((error as Error).message);
      }
      scrollTo(0, 0);
    }
    void follow();
    addEventListener("hashchange", follow);
    addEventListener("paste", openPastedLink);
    return () => {
      removeEventListener("hashchange", follow);
      removeEventListener("paste", openPastedLink);
    };
  }, [model]);
  return problem;
}
