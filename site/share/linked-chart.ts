import { useEffect, useState } from "preact/hooks";
import type { ChartModel } from "../chart/model";
import { fragmentSettings } from "./fragment";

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
    return () => removeEventListener("hashchange", follow);
  }, [model]);
  return problem;
}
