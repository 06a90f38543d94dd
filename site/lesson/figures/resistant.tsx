/** Eight ways to resist a bad point, each of which the reader can break. */
import { useState } from "preact/hooks";
import { useChart } from "../../chart/model";
import type { Series } from "../../chart/parts/marks";
import { FIT_PATTERNS, Scatter } from "../../chart/scatter";
import { RESISTANT_LAYERS, type Scene, TREATMENT_LAYERS } from "../../chart/scene";
import type { Call } from "../../engine/client";
import type { FigureProps } from ".";
import { prepareAnswer, useAnswer } from "./parts/answer";
import { Choice } from "./parts/controls";
import { Frame } from "./parts/frame";
import { Copies, CrowdModel, Presets, prepareStage, type Stage } from "./parts/stage";

const METHODS = { ...RESISTANT_LAYERS, ...TREATMENT_LAYERS };

type Method = keyof typeof METHODS;

const question = ({ x, y, view }: Scene, stage: Stage, method: Method) => ({
  x,
  y,
  ordinary: stage.chart.scene.selected,
  method,
  x_range: view.x,
});

export async function prepare(call: Call) {
  const stage = await prepareStage(call, "resistant", []);
  const args = question(stage.chart.scene, stage, "huber");
  return {
    stage,
    first: await prepareAnswer<{ curve: Series; method: Method }>(call, "lesson.resistance", args),
  };
}

export function Figure({
  start: { stage, first },
  actions,
}: FigureProps<Awaited<ReturnType<typeof prepare>>>) {
  const model = useChart(stage.chart, CrowdModel);
  const [chosen, choose] = useState<Method>("huber");
  const answer = useAnswer(first, question(model.scene, stage, chosen));
  const { curve, method } = answer.drawing;
  const fit = {
    ...curve,
    text: METHODS[method],
    tone: method,
    pattern: FIT_PATTERNS[method],
    "data-line": method,
  };
  return (
    <Frame
      id="resistant"
      layout="single"
      {...{ model, answer, actions }}
      credit={model.scene.credit}
      onReset={() => choose("huber")}
      controls={
        <>
          <Choice
            label="Fit"
            options={Object.keys(METHODS) as Method[]}
            names={METHODS}
            chosen={chosen}
            onChoose={choose}
          />
          <Presets model={model} stage={stage} label="Bad point" />
          <Copies model={model} stage={stage} label="Copies" most={26} />
        </>
      }
      stats={[
        ["slope_method", "Slope of this fit", method],
        ["slope", "Least squares", "accent"],
        ["slope_clean", "With no bad point"],
        ["share_bad", "Bad rows"],
      ]}
    >
      <Scatter model={model} curves={answer.isWaiting ? [] : [fit]} keepsPoints />
    </Frame>
  );
}
