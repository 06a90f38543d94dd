/** The linked figures. The first also shows the fit without the picked rows, the what-if and the replay. */
import { useLayoutEffect, useState } from "preact/hooks";
import { CurveLabels } from "../../chart/parts/curve-labels";
import { useFrame } from "../../chart/parts/frame";
import { type Line, pixelsOf, Shapes, StraightLine, visiblePart } from "../../chart/parts/marks";
import { Tool } from "../../chart/tools";
import { Section, Select } from "../parts/common";
import { useAnswer, useShown } from "../state/use-answer";
import { LinkedFigure } from "./linked-figure";
import { type Removal, Removed, Replay, type Replaying } from "./replay";
import { useWhatIf, WhatIfPanel } from "./what-if";

function OtherLine({ line, text, kind }: { line: Line; text: string; kind: string }) {
  const frame = useFrame();
  return (
    <>
      <Shapes>
        <StraightLine line={line} tone="compare" pattern="dashed" data-line={kind} />
      </Shapes>
      <CurveLabels curves={[{ text, tone: "compare", pixels: pixelsOf(frame, visiblePart(frame, line)) }]} />
    </>
  );
}

export interface ViewsProps {
  replaying: Replaying;
  onReplay(state: Replaying): void;
}

function MainFigure({
  kind,
  isBrushing,
  replaying,
  onReplay,
}: ViewsProps & { kind: string; isBrushing: boolean }) {
  const { work, analysis, picked } = useShown();
  const view = { kind };
  const whatIf = useWhatIf(view);
  const without = useAnswer<Line | null>("line_without", work.picked && { view, pick: picked }, {
    urgency: "soon",
  });
  const found = useAnswer<Removal[]>(
    "removals",
    { view },
    { urgency: "later", task: "Looking for rows that overturn it" },
  );
  const removals = (!found.isStale && found.value) || [];
  const removal = removals.find(({ goal }) => goal === replaying.goal) ?? removals[0];
  const step = Math.min(replaying.step, removal?.places.row.length ?? 0);
  useLayoutEffect(() => onReplay({ goal: replaying.goal, step: 0 }), [analysis, work.picked]);

  let overlay = without.value && !without.isStale && (
    <OtherLine line={without.value} text="without the picked" kind="without" />
  );
  if (whatIf.at && whatIf.moved)
    overlay = <OtherLine line={whatIf.moved.line} text="what if" kind="what-if" />;
  else if (removal && step > 0) {
    const line = { intercept: removal.intercept[step] ?? 0, slope: removal.estimate[step] ?? 0 };
    overlay = (
      <>
        <Removed places={removal.places} step={step} />
        <OtherLine line={line} text="without the crossed" kind="replay" />
      </>
    );
  }
  return (
    <>
      <LinkedFigure view={view} isMain isBrushing={isBrushing} overlay={overlay} dragging={whatIf}>
        <WhatIfPanel whatIf={whatIf} />
      </LinkedFigure>
      {removal && <Replay removals={removals} removal={removal} state={replaying} onChange={onReplay} />}
    </>
  );
}

export function Views(props: ViewsProps) {
  const { work, results } = useShown();
  const [isBrushing, setBrushing] = useState(false);
  const [isRaw, setRaw] = useState(false);
  const [chosen, setColumn] = useState("");
  const [first = "histogram"] = results.kinds;
  const numbers = work.seen.preview.columns.filter(({ kind }) => kind !== "category").map(({ name }) => name);
  const column = numbers.includes(chosen) ? chosen : results.columns.find((name) => numbers.includes(name));
  const tools = (
    <div class="row">
      {first === "added_variable" && (
        <Tool isPressed={isRaw} onClick={() => setRaw(!isRaw)}>
          Plain scatter
        </Tool>
      )}
      <Tool isPressed={isBrushing} onClick={() => setBrushing(!isBrushing)}>
        Pick many
      </Tool>
    </div>
  );
  return (
    <Section id="views" title="Linked views" tools={tools}>
      <p class="note">
        {isBrushing
          ? "Draw a box around rows in any figure to see their joint effect."
          : "Press a dot to see its row, or draw a box from empty space to pick many. Drag a dot in the first figure to ask “what if”."}
      </p>
      {first !== "histogram" && (
        <MainFigure kind={isRaw ? "scatter" : first} isBrushing={isBrushing} {...props} />
      )}
      <div class="views">
        {["leverage", "cook", "residuals", "qq"].map((kind) => (
          <LinkedFigure key={kind} view={{ kind }} isBrushing={isBrushing} />
        ))}
      </div>
      <Select label="One column at a time" value={column ?? ""} options={numbers} onChange={setColumn} />
      <div class="views">
        {["histogram", "box"].map((kind) => (
          <LinkedFigure key={kind} view={{ kind, column }} isBrushing={isBrushing} />
        ))}
      </div>
    </Section>
  );
}
