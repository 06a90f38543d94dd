/** The charts of the quiz's predict-then-drag questions. Each sends a "reached" event at its target. */
import { useEffect, useRef } from "preact/hooks";
import { useChart } from "../../chart/model";
import { Dot } from "../../chart/parts/marks";
import { Scatter } from "../../chart/scatter";
import type { FigureModule } from ".";
import { Frame } from "./parts/frame";
import { Presets, prepareStage, type Spot, type Stage } from "./parts/stage";

/** As a share of the view. */
const NEAR = 0.04;

function question(id: string): FigureModule<Stage> {
  return {
    prepare: (call) => prepareStage(call, id, ["without"]),
    Figure({ start, actions }) {
      const model = useChart(start.chart);
      const anchor = useRef<SVGGElement>(null);
      const [x, y] = start.presets.Target as Spot;
      const { scene, analysis } = model;
      const isNear = (axis: "x" | "y", target: number) =>
        Math.abs((scene[axis].at(-1) ?? 0) - target) < NEAR * (scene.view[axis][1] - scene.view[axis][0]);
      const isReached = isNear("x", x) && isNear("y", y);
      useEffect(() => {
        if (isReached) anchor.current?.dispatchEvent(new Event("reached", { bubbles: true }));
      }, [isReached]);
      const sentence = isReached ? "That is the spot." : "Drag the point into the ring.";
      return (
        <Frame
          id={id}
          layout="single"
          {...{ model, actions }}
          answer={{ numbers: analysis?.readouts ?? {}, sentence, drawing: null }}
          credit={scene.credit}
          working={<Presets model={model} stage={start} label="Or jump to" />}
          stats={[
            ["slope", "Slope with it", "accent"],
            ["slope_without", "Without it", "compare"],
          ]}
        >
          <Scatter model={model} keepsPoints>
            <g ref={anchor}>
              <Dot x={x} y={y} radius={15} tone="ink" look="ring" />
            </g>
          </Scatter>
        </Frame>
      );
    },
  };
}

export const upwards = question("predict-upwards");
export const outwards = question("predict-outwards");
