/** The first things that the results say: the verdict, and what to do next. */

import { counted } from "../state/notices";
import { useQuery, useShown } from "../state/use-query";
import type { FullVerdict } from "../state/use-verdict";
import type { Panel } from "../state/work";
import { Awaiting, Select } from "./common";
import { Numbers, Sidelines, Status, useRemedy } from "./findings";
import { editModel } from "./setup";
import { openPanel } from "./tabs";

/** "p < 0.0001" stays on one line. */
const unbroken = (text: string): string => text.replace(/\bp ([<=]) /g, "p\u00a0$1\u00a0");

function Question() {
  const { work, results } = useShown();
  const { question, coefficients, terms } = results;
  if (coefficients.length === 1) return <span>Verdict</span>;
  return (
    <Select
      label="Verdict on"
      value={question}
      options={[...coefficients, ...terms.map((term) => [term, `${term}, the whole term`] as const)]}
      onChange={(coefficient) => work.edit({ coefficient })}
    />
  );
}

/** A verdict on changed data must not pass for one on the data as recorded. */
function Movement() {
  const { value, isStale } = useQuery("both_ways", {}, { urgency: "soon", task: "Fitting both ways" });
  return (
    <p class="movement" data-movement aria-busy={isStale}>
      {value && unbroken(value.text)}
    </p>
  );
}

export function VerdictHead({ verdict }: { verdict: FullVerdict | null }) {
  const { analysis, results } = useShown();
  const model = verdict?.others.find(({ kind }) => kind === "model");
  const decided = analysis.decisions.length;
  return (
    <header class="verdict-head">
      <div class="eyebrow">
        <Question />
        <span>
          by {results.description}
          {decided > 0 && `, after ${counted(decided, "decision")}`}
        </span>
      </div>
      {verdict ? (
        <h2 data-finding="verdict">{verdict.opening.headline}</h2>
      ) : (
        <h2 class="pending">The verdict follows once the model has been checked.</h2>
      )}
      <p data-finding="model">{model && unbroken(`${model.headline} ${model.body}`)}</p>
      {results.changes_data && <Movement />}
      {results.cautions.map((text) => (
        <p key={text} class="problem" data-finding="caution">
          {text}
        </p>
      ))}
    </header>
  );
}

interface Action {
  label: string;
  run(): void;
  isRemedy?: boolean;
}

/** The first is what the verdict calls for. */
function useActions({ lead, others, outcome }: FullVerdict): Action[] {
  const { work, pick } = useShown();
  const apply = useRemedy();
  const toPanel = (panel: Panel, label: string) => ({ label, run: () => openPanel(work, panel) });
  const remedies = (lead?.remedies ?? []).map((one) => ({
    label: one.label,
    run: () => apply(one),
    isRemedy: true,
  }));
  const decisions = (lead?.is_open ? lead.picks : []).map(({ label, selection }) => ({
    label: `Decide on ${label}`,
    run: () => pick(selection, { isToDecide: true }),
  }));
  const waiting = others.filter((one) => one.is_open && one !== lead).length;
  return [
    ...(outcome === "model" ? [...remedies, ...decisions] : decisions),
    ...(outcome === "model" && lead?.is_open && !remedies.length
      ? [{ label: "Edit the model", run: editModel }]
      : []),
    ...(waiting ? [toPanel("findings", `Read ${counted(waiting, "other finding")}`)] : []),
    ...(lead?.is_open || waiting ? [] : [toPanel("export", "Report and export")]),
    ...(lead?.needs_attention || outcome === "untestable"
      ? []
      : [toPanel("proof", "How few rows would overturn it?")]),
    ...(outcome === "model" ? [] : remedies),
  ];
}

export function NextStep({ verdict }: { verdict: FullVerdict }) {
  const { opening, lead, others, search, outcome } = verdict;
  const [first, ...further] = useActions(verdict);
  const button = ({ label, run, isRemedy }: Action, look?: string) => (
    <button key={look ?? label} type="button" class={look} data-remedy={isRemedy} onClick={run}>
      {label}
    </button>
  );
  const isKept = lead?.needs_attention && !lead.is_open;
  const { changes_data } = useShown().results;
  const isDecided = isKept || (changes_data && outcome === "holds");
  const advice = isDecided
    ? "Report the fit both ways, with your reasons."
    : lead?.next_step || opening.next_step;
  const model = others.find(({ kind }) => kind === "model");
  // The record beside the picture already says why rows are named.
  const isTold = outcome === "rows" || outcome === "groups";
  const story = lead ? `${isTold ? "" : lead.headline} ${lead.body}` : opening.body;
  return (
    <>
      {first && <div class="next-action">{button(first, "primary")}</div>}
      <section
        class={`next-step ${lead?.is_open ? "is-due" : ""}`}
        aria-label="Next step"
        data-finding={lead?.kind}
      >
        <p>
          {lead && <Status finding={lead} />}
          {!isTold && story} <strong>{advice}</strong>
        </p>
        {!lead && model && <Numbers finding={model} />}
        {lead && (isTold || lead.table) && (
          <details>
            <summary>{isTold ? "Why, in numbers" : "The numbers"}</summary>
            {isTold && <p>{story}</p>}
            <Numbers finding={lead} />
          </details>
        )}
        <div class="row spaced">
          {further.map((action) => button(action))}
          {lead && <Sidelines finding={lead} isLead />}
        </div>
        {search.error && <Awaiting query={search} />}
        {search.isStale && (
          <p class="note" data-searching>
            Looking for rows that overturn it…
          </p>
        )}
      </section>
    </>
  );
}
