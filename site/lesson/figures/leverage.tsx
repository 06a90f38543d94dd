/** The same height at the middle and at the edge, with the formula for leverage worked through. */
import type { Figure as Marks } from "../../chart/figure";
import { useChart } from "../../chart/model";
import { Scatter } from "../../chart/scatter";
import type { Scene } from "../../chart/scene";
import type { Call } from "../../engine/client";
import type { FigureProps } from ".";
import { type Live, prepareAnswer, useAnswer } from "./parts/answer";
import { Frame } from "./parts/frame";
import { LinkedPlot } from "./parts/linked-plot";
import { Presets, pointsOf, prepareStage } from "./parts/stage";

const question = (scene: Scene) => ({ ...pointsOf(scene), x_range: scene.view.x });

export async function prepare(call: Call) {
  const stage = await prepareStage(call, "leverage", ["without"]);
  const first = await prepareAnswer<{ figure: Marks }>(call, "lesson.leverage", question(stage.chart.scene));
  return { stage, first };
}

function Working({ numbers }: Pick<Live, "numbers">) {
  const number = (name: string, tone?: string) => <mn class={tone}>{numbers[name]?.text ?? "–"}</mn>;
  return (
    <math class="working">
      <mi>h</mi>
      <mo>=</mo>
      <mfrac>
        <mn>1</mn>
        {number("n")}
      </mfrac>
      <mo>+</mo>
      <mfrac>
        <msup>
          <mrow>
            <mo>(</mo>
            {number("x", "tone-accent")}
            <mo>−</mo>
            {number("mean")}
            <mo>)</mo>
          </mrow>
          <mn>2</mn>
        </msup>
        {number("spread")}
      </mfrac>
      <mo>=</mo>
      {number("leverage", "tone-accent")}
    </math>
  );
}

export function Figure({ start, actions }: FigureProps<Awaited<ReturnType<typeof prepare>>>) {
  const model = useChart(start.stage.chart);
  const answer = useAnswer(start.first, question(model.scene));
  return (
    <Frame
      id="leverage"
      layout="pair"
      {...{ model, answer, actions }}
      credit={model.scene.credit}
      controls={<Presets model={model} stage={start.stage} label="Place" />}
      stats={[
        ["leverage", "Leverage", "accent"],
        ["times_mean", "Times the mean"],
        ["slope_change", "Slope moved"],
      ]}
      working={<Working numbers={answer.numbers} />}
    >
      <Scatter model={model} keepsPoints />
      <LinkedPlot model={model} figure={answer.drawing.figure} />
    </Frame>
  );
}
