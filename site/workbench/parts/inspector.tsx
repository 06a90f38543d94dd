/** The picked rows: who they are, what they do, and what to do about them. On a phone it is a sheet. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Inspection, RankedRow, RowRecord } from "../../engine/generated";
import { Announcement } from "../../ui/announcement";
import { isSame } from "../state/analysis";
import { counted } from "../state/notices";
import { useQuery, useShown } from "../state/use-query";
import { Awaiting, reveal, Term } from "./common";
import { Decide } from "./decide";
import { DecisionItem } from "./decisions";

const MOST_CELLS = 300;
const MOST_NAMED = 24;

function Cells({ cells }: { cells: RowRecord["cells"] }) {
  return (
    <dl class="record">
      {cells.slice(0, MOST_CELLS).map(({ column, text, now, remark }) => (
        <div key={column}>
          <dt>{column}</dt>
          <dd>
            {now === null ? (
              text || <span class="note">empty</span>
            ) : (
              <>
                <del>{text}</del> <ins>{now}</ins>
              </>
            )}
          </dd>
          {remark && <dd class="standing">{remark}</dd>}
        </div>
      ))}
    </dl>
  );
}

function Measures({ measures }: { measures: RankedRow }) {
  const measure = (id: string, name: string, text: string) => (
    <div>
      <dt>
        <Term id={id}>{name}</Term>
      </dt>
      <dd>{text}</dd>
    </div>
  );
  return (
    <>
      <dl class="row-measures">
        {measure("influence", "Cook’s distance", measures.cooks_distance)}
        {measure("leverage", "Leverage", measures.leverage)}
        {measure("squares", "Stud. residual", measures.studentized_residual)}
        {measures.change_in_errors && measure("influence", "Change in SEs", measures.change_in_errors)}
      </dl>
      {measures.reason && <p class="note">{measures.reason}</p>}
    </>
  );
}

function Members({ found: { rows, members, count } }: { found: Inspection }) {
  const { work } = useShown();
  const listed = members.length
    ? members
    : rows.slice(0, MOST_NAMED).map((row) => ({ row, id: "", oddity: "" }));
  return (
    <ul class={`named-rows ${members.length ? "few" : ""}`}>
      {listed.map(({ row, id, oddity }) => (
        <li key={row}>
          <button
            type="button"
            class="link"
            aria-label={`Row ${row}`}
            onClick={() => work.select({ rows: [row] })}
          >
            {row}
          </button>{" "}
          {id}
          {oddity && <span class="standing">{oddity}</span>}
        </li>
      ))}
      {count > listed.length && <li class="note">and {(count - listed.length).toLocaleString("en")} more</li>}
    </ul>
  );
}

function Details({ found, onDecided }: { found: Inspection; onDecided(): void }) {
  const { analysis, results } = useShown();
  const { record, measures, rows, count, used, rule } = found;
  const target = rule ? { rule } : rows.length ? { rows } : null;
  const isAbout = ({ rows: own, rule: its }: (typeof analysis.decisions)[number]) =>
    (rule && its === rule) || (record ? own?.includes(record.row) : rows.length > 0 && isSame(own, rows));
  const others = record?.cells.filter((cell) => !cell.is_in_model) ?? [];
  return (
    <>
      {!record && count > 0 && used < count && (
        <p class="note">The fit uses {used ? used.toLocaleString("en") : "none"} of them.</p>
      )}
      {found.text && <p data-effect>{found.text}</p>}
      {found.caution && <p class="problem">{found.caution}</p>}
      {record && <Cells cells={record.cells.filter((cell) => cell.is_in_model)} />}
      {found.slip && <p class="slip">{found.slip.text}.</p>}
      {!record && rows.length > 0 && <Members found={found} />}
      {analysis.decisions.some(isAbout) && (
        <ul class="decisions">
          {analysis.decisions.map(
            (decision, index) => isAbout(decision) && <DecisionItem key={index} index={index} />,
          )}
        </ul>
      )}
      {results.verdict?.outcome === "model" && <p class="note">Mend the model before you judge any row.</p>}
      {target && count > 0 && (
        <Decide
          key={JSON.stringify(target)}
          target={target}
          likeliest={found.column}
          slip={found.slip}
          onDecided={onDecided}
        />
      )}
      {!target && count > 0 && (
        <p class="note">That is too many to list in a decision. Pick them by a rule instead.</p>
      )}
      {measures && <Measures measures={measures} />}
      {others.length > 0 && (
        <>
          <h3>The rest of the record</h3>
          <Cells cells={others} />
          {others.length > MOST_CELLS && (
            <p class="note">
              And {counted(others.length - MOST_CELLS, "more cell")}, which the annotated CSV has.
            </p>
          )}
        </>
      )}
    </>
  );
}

interface InspectorProps {
  isOpen: boolean;
  onToggle(isOpen: boolean): void;
  /** It grows each time that the visitor asks to decide, and the focus then moves to the choices. */
  timesAsked: number;
}

export function Inspector({ isOpen, onToggle, timesAsked }: InspectorProps) {
  const { work, picked, analysis } = useShown();
  const query = useQuery("inspect", { pick: picked }, { task: "Reading the picked rows" });
  const { value: found } = query;
  const element = useRef<HTMLElement>(null);
  const timesFocused = useRef(timesAsked);
  useLayoutEffect(() => {
    if (query.isStale || timesFocused.current === timesAsked) return;
    timesFocused.current = timesAsked;
    element.current?.querySelector<HTMLElement>(".actions button")?.focus();
    element.current?.animate({ outline: ["3px solid var(--accent)", "3px solid transparent"] }, 900);
  }, [timesAsked, query.isStale]);
  /** The new verdict comes into view. As a sheet, this makes way for it. */
  function onDecided() {
    const isSheet = !!element.current?.querySelector<HTMLElement>(".inspector-head button")?.offsetParent;
    if (isSheet) {
      onToggle(false);
      work.select(null);
      document.querySelector<HTMLElement>(".next-action button")?.focus({ preventScroll: true });
    }
    if (isSheet || work.panel === "findings") reveal("stage", { unlessInView: true });
  }
  const record = found?.record;
  // A decision that blanks or corrects the values leaves its own rule nothing to match.
  const isDealtWith = analysis.decisions.some(({ rule }) => rule && rule === found?.rule);
  const title = record
    ? `Row ${record.row}`
    : found
      ? found.count
        ? counted(found.count, "row")
        : `No rows${isDealtWith ? " left" : ""}`
      : "Picked rows";
  const subtitle = found?.rule ? `where ${found.rule}` : record?.id;
  return (
    <aside
      ref={element}
      class={`inspector ${isOpen ? "is-open" : ""}`}
      aria-label="Picked rows"
      aria-busy={query.isStale}
      data-picked={record?.row}
    >
      <div class="inspector-head">
        <h2>
          {title} {subtitle && <span class="id">{subtitle}</span>}{" "}
          {record?.status && <span class="tag">{record.status}</span>}
        </h2>
        <button
          type="button"
          class="small narrow-only"
          aria-expanded={isOpen}
          onClick={() => onToggle(!isOpen)}
        >
          {isOpen ? "Hide" : "Read and decide"}
        </button>
      </div>
      <div class="inspector-body">
        <Awaiting query={query}>Reading…</Awaiting>
        {found && <Details found={found} onDecided={onDecided} />}
      </div>
      <Announcement text={found ? `${title}. ${found.text}` : ""} />
    </aside>
  );
}
