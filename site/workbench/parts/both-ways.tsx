/** What the decisions have done: the model with and without them, and on held-out rows. */
import { useQuery, useShown } from "../state/use-query";
import { Awaiting, PlainTable, Term } from "./common";

function Consequence({
  question,
  title,
  task,
}: {
  question: "both_ways" | "holdout";
  title: string;
  task: string;
}) {
  const urgency = question === "holdout" ? "later" : "soon";
  const query = useQuery(question, {}, { urgency, task });
  const { value } = query;
  return (
    <div class="block" aria-busy={query.isStale} data-consequence={question}>
      <h3>{title}</h3>
      <Awaiting query={query}>{`${task}…`}</Awaiting>
      {value && <p>{value.text}</p>}
      {!!value?.table.rows.length && <PlainTable table={value.table} endsInWords={value.ends_in_words} />}
    </div>
  );
}

export function BothWays() {
  if (!useShown().results.changes_data)
    return (
      <p class="intro">
        No decision changes the data yet. Once one does, the model is shown here with and without it, and
        checked on held-out rows. Your file is never altered. <Term id="keep-or-drop">Keep or drop?</Term>
      </p>
    );
  return (
    <>
      <Consequence question="both_ways" title="With and without the decisions" task="Fitting both ways" />
      <Consequence question="holdout" title="Held-out check" task="Refitting on random splits" />
      <p class="note">
        <Term id="r-squared">Why a higher R² proves nothing</Term>
      </p>
    </>
  );
}
