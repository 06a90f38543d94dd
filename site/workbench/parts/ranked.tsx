/** The rows that move the result most, and the ways to pick rows without a pointer. */
import { useSession, useShown } from "../state/use-query";
import type { FullVerdict } from "../state/use-verdict";
import { Entry, Scrolling, Term } from "./common";
import { Effect, EffectHeading, WithAll } from "./effect";
import { GroupTable, useGroups } from "./groups";

const LEADING_GROUPS = 3;
const ROWS_BELOW_GROUPS = 5;

export function Ranked({ verdict }: { verdict: FullVerdict | null }) {
  const { work, results, picked, pick } = useShown();
  const { opener } = useSession();
  const subject = verdict?.lead?.picks[0]?.selection;
  const by = subject && "by" in subject ? subject.by : undefined;
  const groups = useGroups(by).value;
  const rows = "rows" in picked ? picked.rows : [];
  const lines = results.ranked.slice(0, by ? ROWS_BELOW_GROUPS : undefined);
  const flips = [...new Set(lines.flatMap((line) => (line.flips ? line.flips.split(", ") : [])))];
  const toggle = (row: number) =>
    work.select({ rows: rows.includes(row) ? rows.filter((other) => other !== row) : [...rows, row] });
  // A row of an earlier model or file must not pass for a row of this one.
  const isCurrent = work.isCurrent && !opener.name;
  return (
    <section id="ranked" class="block" aria-labelledby="ranked-title">
      <h3 id="ranked-title">What moves it most</h3>
      <WithAll measure={results.measure} />
      {by && groups && <GroupTable by={by} found={groups} most={LEADING_GROUPS} />}
      <Scrolling label="Rows by their effect">
        <table class="ranked">
          <thead>
            <tr>
              <th scope="col">Row</th>
              <th scope="col" class="numeric">
                <Term id="influence">Cook</Term>
              </th>
              <EffectHeading />
            </tr>
          </thead>
          <tbody>
            {lines.map((line) => (
              <tr
                key={line.row}
                data-row={isCurrent ? line.row : undefined}
                class={rows.includes(line.row) ? "picked" : undefined}
                onClick={(event) => event.target instanceof HTMLInputElement || pick({ rows: [line.row] })}
              >
                <th scope="row">
                  <span class="row-name">
                    <input
                      type="checkbox"
                      aria-label={`Pick row ${line.row} with the others`}
                      checked={rows.includes(line.row)}
                      onChange={() => toggle(line.row)}
                    />
                    <button
                      type="button"
                      class="link"
                      title={line.id || undefined}
                      aria-label={`Row ${line.row} ${line.id}`.trim()}
                    >
                      {line.row} {line.id && <span class="id">{line.id}</span>}
                    </button>
                    {line.status && <span class="tag">{line.status}</span>}
                  </span>
                </th>
                <td class="numeric cook">{line.cooks_distance}</td>
                <Effect share={line.share} value={line.estimate_without} flips={line.flips} />
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
      {flips.length > 0 && (
        <p class="note">
          <span class="flips">†</span> Leaving it out changes the {flips.join(" or the ")}.
        </p>
      )}
      <Entry
        label="Pick rows by rule"
        placeholder={`${results.columns[1] ?? results.columns[0]} > 10`}
        value={"rule" in picked ? picked.rule : ""}
        action="Pick"
        onEnter={(rule) => (rule ? pick({ rule }) : work.select(null))}
      />
    </section>
  );
}
