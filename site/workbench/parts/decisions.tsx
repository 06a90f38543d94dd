/** The decisions so far, and what they have done: both ways, and on held-out rows. */
import { withoutDecision } from "../state/analysis";
import type { TextTable } from "../state/answers";
import { counted } from "../state/notices";
import { useAnswer, useShown } from "../state/use-answer";
import { Awaiting, PlainTable, Section, Term } from "./common";

export function DecisionItem({ index }: { index: number }) {
  const { work, analysis, results } = useShown();
  const [decision, outcome] = [analysis.decisions[index], results.decisions[index]];
  if (!decision || !outcome) return null;
  const { text, matched, in_force } = outcome;
  return (
    <li>
      <div>
        <strong>{text}</strong>
        {decision.rule && <span class="tag">{counted(matched, "row")}</span>}
        {in_force < matched && (
          <span class="tag">{in_force ? `in force on ${counted(in_force, "row")}` : "overridden"}</span>
        )}
        <p class="note">{decision.reason}</p>
      </div>
      <button
        type="button"
        class="small"
        aria-label={`Withdraw: ${text}`}
        onClick={() => work.edit((present) => withoutDecision(present, decision, index))}
      >
        Withdraw
      </button>
    </li>
  );
}

function Consequence({ question, title, task }: Record<"question" | "title" | "task", string>) {
  const urgency = question === "holdout" ? "later" : "soon";
  const answer = useAnswer<{ text: string; table: TextTable }>(question, {}, { urgency, task });
  const { value } = answer;
  return (
    <div class="block" aria-busy={answer.isStale} data-consequence={question}>
      <h3>{title}</h3>
      <Awaiting answer={answer}>{`${task}…`}</Awaiting>
      {value && <p>{value.text}</p>}
      {!!value?.table.rows.length && <PlainTable table={value.table} />}
    </div>
  );
}

export function Decisions() {
  const { analysis, results } = useShown();
  return (
    <Section id="decisions" title="Decisions" tools={<Term id="keep-or-drop">Keep or drop?</Term>}>
      {analysis.decisions.length ? (
        <ol class="decisions">
          {analysis.decisions.map((_, index) => (
            <DecisionItem key={index} index={index} />
          ))}
        </ol>
      ) : (
        <p class="note">
          None yet. Pick a row, or many by rule, and say what to do and why. The model is then shown both ways
          and checked on held-out rows. Your file is never altered.
        </p>
      )}
      {results.changes_data && (
        <>
          <Consequence question="both_ways" title="Both ways" task="Fitting both ways" />
          <Consequence question="holdout" title="Held-out check" task="Refitting on random splits" />
          <p class="note">
            <Term id="r-squared">Why a higher R² proves nothing</Term>
          </p>
        </>
      )}
    </Section>
  );
}
