/** Each state, school or patient left out in turn. */
import { useState } from "preact/hooks";
import type { RankedGroups } from "../../engine/generated";
import { isSame } from "../state/analysis";
import { type Shown, useQuery, useShown } from "../state/use-query";
import { LinkedFigure } from "../views/linked-figure";
import { Awaiting, Scrolling, Select } from "./common";
import { Effect, EffectHeading, WithAll } from "./effect";

/** The model's own clusters and absorbed factors come first. */
export const groupingColumns = ({ work, results }: Shown): string[] => [
  ...new Set([
    ...results.groupings,
    ...work.overview.groupings.filter((name) => name !== results.columns[0]),
  ]),
];

export const useGroups = (by?: string) =>
  useQuery("groups", by ? { by } : null, { urgency: "soon", task: "Leaving out each group" });

interface TableProps {
  by: string;
  found: RankedGroups;
  /** Beside the picture there is room for the first few, and their effect alone. */
  most?: number;
}

export function GroupTable({ by, found: { groups }, most }: TableProps) {
  const { picked, pick } = useShown();
  return (
    <Scrolling label={most ? `The leading groups of ${by}` : `Groups of ${by}`}>
      <table class="ranked">
        <thead>
          <tr>
            <th scope="col">{by}</th>
            {!most &&
              ["Rows", "Leverage", "Cook"].map((heading) => (
                <th key={heading} scope="col" class={`numeric ${heading === "Cook" ? "" : "wide-only"}`}>
                  {heading}
                </th>
              ))}
            <EffectHeading />
          </tr>
        </thead>
        <tbody>
          {groups.slice(0, most).map((group) => {
            const selection = { by, members: [group.member] };
            return (
              <tr
                key={group.name}
                data-group={group.name}
                class={isSame(selection, picked) ? "picked" : undefined}
                onClick={() => pick(selection)}
              >
                <th scope="row">
                  <button type="button" class="link">
                    {group.name}
                  </button>
                </th>
                {!most && (
                  <>
                    <td class="numeric wide-only">{group.size.toLocaleString("en")}</td>
                    <td class="numeric wide-only">{group.leverage}</td>
                    <td class="numeric">{group.cooks_distance}</td>
                  </>
                )}
                <Effect share={group.share} value={group.estimate_without} />
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scrolling>
  );
}

export function Groups() {
  const shown = useShown();
  const { results } = shown;
  const [chosen, setChosen] = useState("");
  const columns = groupingColumns(shown);
  const by = columns.includes(chosen) ? chosen : results.groupings[0];
  const isTerm = results.terms.includes(results.question);
  const query = useGroups(isTerm ? undefined : by);
  if (!columns.length) return <p class="note">No column sorts the rows into groups.</p>;
  if (isTerm) return <p class="note">Groups are ranked by one coefficient. Choose one above the verdict.</p>;
  return (
    <>
      <p class="intro">
        Even where no row stands out, one state, school or patient may decide the result. Press a group to see
        its effect and to decide on all its rows.
      </p>
      <Select
        label="Leave out each"
        value={by ?? ""}
        options={[...(by ? [] : [["", "Choose a column…"] as const]), ...columns]}
        onChange={setChosen}
      />
      {by && <Awaiting query={query}>Leaving out each group…</Awaiting>}
      {by && query.value && (
        <div class="views" aria-busy={query.isStale}>
          <LinkedFigure view={{ kind: "groups", column: by }} />
          <div class="block">
            <WithAll measure={query.value.measure} />
            <GroupTable by={by} found={query.value} />
            {query.value.note && <p class="note">{query.value.note}</p>}
          </div>
        </div>
      )}
    </>
  );
}
