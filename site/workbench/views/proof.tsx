/** How few rows overturn the result: the proved bound, the set found, and more work on request. */
import { useRef, useState } from "preact/hooks";
import { FigurePlot } from "../../chart/figure";
import { FigureTools } from "../../chart/figure-tools";
import { numberTicks } from "../../chart/parts/ticks";
import { isCancelled } from "../../engine/client";
import type { Proof } from "../../engine/generated";
import { Awaiting, Select } from "../parts/common";
import { stemOf } from "../parts/exports";
import { groupingColumns } from "../parts/groups";
import { useProof } from "../state/use-proof";
import { useShown } from "../state/use-query";
import { Replay } from "./replay";

const GOALS = [
  ["significance", "its significance"],
  ["sign", "its sign"],
] as const;

function ProofFigure({ proof: { figure } }: { proof: Proof }) {
  const element = useRef<HTMLElement>(null);
  const { work } = useShown();
  const counts = numberTicks([figure.x.low, figure.x.high], 6).filter(({ value }) => Number.isInteger(value));
  return (
    <figure ref={element} class="view" data-figure={figure.kind}>
      <h3>{figure.title}</h3>
      <FigurePlot figure={figure} xTicks={counts} />
      <figcaption>
        <p class="note">{figure.caption}</p>
        <FigureTools figure={element} fileName={`${stemOf(work.file)}-${figure.kind}`} />
      </figcaption>
    </figure>
  );
}

export function ProofPanel() {
  const shown = useShown();
  const { work, results, pick } = shown;
  const [state, setState] = useState(work.replay);
  const [by, setBy] = useState("");
  const { proof, error, isWorking, isOutdated, tighten } = useProof(state.goal, by || null);
  const columns = groupingColumns(shown);
  const change = (next: typeof state) => {
    work.replay = { goal: next.goal, step: 0 };
    setState(next);
  };
  const isStopped = !!error && !!proof && isCancelled(error);
  const found = proof?.found;
  const [action, doing] = proof?.reason
    ? ["Search further", "Searching…"]
    : ["Tighten the proof", "Tightening…"];
  return (
    <>
      <div class="row spaced">
        <Select
          label={`Overturn ${results.question}:`}
          value={state.goal}
          options={GOALS}
          onChange={(goal) => change({ goal, step: 0 })}
        />
        {columns.length > 0 && (
          <Select
            label="by removing"
            value={by}
            options={[["", "single rows"], ...columns.map((name) => [name, `groups of ${name}`] as const)]}
            onChange={setBy}
          />
        )}
      </div>
      {!isStopped && <Awaiting query={{ value: proof, error, isStale: isOutdated }}>Proving…</Awaiting>}
      {proof && (
        <div class="block proof" aria-busy={isOutdated}>
          <p class="statement" data-proof role="status">
            {proof.sentence}
          </p>
          {proof.reason && !proof.sentence.includes(proof.reason) && <p class="note">{proof.reason}</p>}
          {proof.groups && <p>{proof.groups}</p>}
          <div class="row spaced">
            {proof.can_tighten && (
              <button type="button" class="primary" aria-disabled={isWorking} onClick={tighten}>
                {isWorking && !isOutdated ? doing : action}
              </button>
            )}
            {found && (
              <button type="button" onClick={() => pick(found)}>
                Pick the {by ? "groups" : "rows"} found
              </button>
            )}
            <span class="note">
              {isStopped && "Stopped. This answer still stands. "}
              {proof.is_exact && "This is exact."}
              {proof.can_tighten && "More work may improve the answer. Each press does four times as much."}
            </span>
          </div>
          <ProofFigure proof={proof} />
          {proof.removal && !isOutdated && <Replay removal={proof.removal} state={state} onChange={change} />}
        </div>
      )}
    </>
  );
}
