/** The one picture beside the verdict. Where it shows a slope, it also shows what-ifs and the fit without a pick. */
import { useLayoutEffect, useState } from "preact/hooks";
import { Tool } from "../../chart/tools";
import type { FigureView, ShownPicture } from "../../engine/generated";
import { Select } from "../parts/common";
import { useQuery, useShown } from "../state/use-query";
import type { Comparison } from "./comparison";
import { LinkedFigure } from "./linked-figure";
import { useWhatIf, WhatIfPanel } from "./what-if";

const NAMES: Record<string, string> = {
  scatter: "Scatter plot",
  added_variable: "Added-variable plot",
  groups: "Each group left out",
  residuals: "Residuals",
  leverage: "Residuals against leverage",
  cook: "Cook’s distances",
  qq: "Normal Q-Q plot",
  histogram: "Histogram",
  box: "Box plot",
};

function useComparison(view: FigureView, isSlope: boolean) {
  const { work, picked } = useShown();
  const whatIf = useWhatIf(view);
  const args = isSlope && work.selection ? { view, pick: picked } : null;
  const { value, isStale } = useQuery("fit_without", args, { urgency: "soon" });
  const rows = "rows" in picked ? picked.rows : [];
  const text = rows.length === 1 ? `without row ${rows[0]}` : "without the picked rows";
  const comparison: Comparison | undefined =
    whatIf.at && whatIf.moved
      ? { kind: "what-if", ...whatIf.moved, text: "what if" }
      : value && !isStale
        ? { kind: "without", ...value, text }
        : undefined;
  return { whatIf, comparison: comparison?.line || comparison?.curve ? comparison : undefined };
}

export function Picture({ picture }: { picture: ShownPicture | null }) {
  const { analysis, results } = useShown();
  const [chosen, setChosen] = useState<string | null>(null);
  const [isBrushing, setBrushing] = useState(false);
  const own = picture?.view ?? { kind: (!results.verdict && results.slope_kinds[0]) || "residuals" };
  useLayoutEffect(() => setChosen(null), [JSON.stringify(own)]);
  const others = [...(analysis.cluster ? ["groups"] : []), "residuals", "leverage", "cook", "qq"];
  const kinds = [...new Set([own.kind, ...results.slope_kinds, ...others])];
  const isOwn = !chosen || chosen === own.kind || !kinds.includes(chosen);
  const view = isOwn ? own : { kind: chosen, coefficient: own.coefficient };
  const isSlope = view.kind === "scatter" || view.kind === "added_variable";
  const { whatIf, comparison } = useComparison(view, isSlope);
  const canDrag = view.kind === "scatter" || (isSlope && (analysis.family ?? "gaussian") === "gaussian");
  const tools = (
    <div class="picture-tools">
      <Select
        label="Picture"
        isLabelHidden
        value={view.kind}
        options={kinds.map((kind) => [kind, NAMES[kind] ?? kind])}
        onChange={setChosen}
      />
      <span class="note wide-only">
        {isBrushing ? "Draw a box around dots." : canDrag ? "Press or drag a dot." : "Press a dot."}
      </span>
      <Tool isPressed={isBrushing} onClick={() => setBrushing(!isBrushing)}>
        Pick many
      </Tool>
    </div>
  );
  return (
    <LinkedFigure
      view={view}
      marked={picture?.rows}
      heading={tools}
      isBrushing={isBrushing}
      comparison={comparison}
      dragging={isSlope ? whatIf : undefined}
    >
      <WhatIfPanel whatIf={whatIf} />
    </LinkedFigure>
  );
}
