/** Three kinds of unusual point, where each falls among Cook's contours, and what deleting it does. */
import type { Figure as Marks } from "../../chart/figure";
import { useChart } from "../../chart/model";
import { Scatter } from "../../chart/scatter";
import type { Call } from "../../engine/client";
import type { FigureProps } from ".";
import { prepareAnswer, useAnswer } from "./parts/answer";
import { Frame, unlessHidden } from "./parts/frame";
import { LinkedPlot } from "./parts/linked-plot";
import { NumberTable } from "./parts/number-table";
import { Presets, pointsOf, prepareStage } from "./parts/stage";

export async function prepare(call: Call) {
  const stage = await prepareStage(call, "influence", ["without"]);
  const first = await prepareAnswer<{ figure: Marks }>(call, "lesson.deletion", pointsOf(stage.chart.scene));
  return { stage, first };
}

export function Figure({ start, actions }: FigureProps<Awaited<ReturnType<typeof prepare>>>) {
  const model = useChart(start.stage.chart);
  const answer = useAnswer(start.first, pointsOf(model.scene));
  const verdict = model.analysis?.verdict;
  const sentence = verdict ? `${verdict.title} ${verdict.sentence}` : answer.sentence;
  const { numbers } = unlessHidden(model, answer);
  const changes = (way: string) => ({
    intercept: numbers[`${way}_intercept`],
    slope: numbers[`${way}_slope`],
  });
  return (
    <Frame
      id="influence"
      layout="pair"
      {...{ model, actions }}
      answer={{ ...answer, sentence }}
      credit={model.scene.credit}
      controls={<Presets model={model} stage={start.stage} label="Kind" />}
      stats={[
        ["leverage", "Leverage"],
        ["residual", "Residual"],
        ["deleted_residual", "Deleted residual", "compare"],
        ["cooks_distance", "Cook’s distance", "accent"],
      ]}
      working={
        <NumberTable
          corner="What it adds to the"
          columns={{ intercept: "intercept", slope: "slope" }}
          rows={[
            ["formula", "By formula", changes("formula")],
            ["refit", "By refitting", changes("refit")],
          ]}
        />
      }
    >
      <Scatter model={model} keepsPoints />
      <LinkedPlot model={model} figure={answer.drawing.figure} />
    </Frame>
  );
}
