import { render } from "preact-render-to-string";
import { prepareChart } from "../chart/analysis";
import { type SceneData, sceneOf } from "../chart/scene";
import type { Call } from "../engine/client";
import { Masthead } from "../ui/masthead";
import { PageData } from "../ui/page-data";
import { Opening } from "./opening";

export async function prerender(call: Call) {
  const datasets = await call<SceneData[]>("points.catalogue");
  const data = { datasets, start: await prepareChart(call, sceneOf(datasets[0] as SceneData)) };
  return {
    title: "Leverline: which rows control your regression?",
    description: "Drag a point and watch the fit, its leverage and Cook’s distance follow.",
    body: render(
      <>
        <Masthead page="lesson" />
        <main>
          <section class="opening" id="opening">
            <Opening {...data} />
          </section>
        </main>
        <PageData data={data} />
      </>,
    ),
  };
}
