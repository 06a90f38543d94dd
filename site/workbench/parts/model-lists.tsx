/** The model as choices from lists. Python turns each choice into a formula. */
import { useEffect, useState } from "preact/hooks";
import { FAMILIES, type Roles } from "../../engine/generated";
import { withFamily } from "../state/family";
import type { Change } from "../state/session";
import { useSession } from "../state/use-query";
import type { Work } from "../state/work";
import { Select } from "./common";

const NO_ROLES: Roles = {
  response: [],
  predictors: [],
  logged: [],
  failures: null,
  parts: {
    response: "",
    terms: [],
    offsets: [],
    absorbed: [],
    instrumented: [],
    instruments: [],
    has_intercept: true,
  },
};

const OUTCOMES: Record<string, string> = {
  gaussian: "A number",
  binomial: "Yes or no",
  poisson: "A count",
  quasipoisson: "A count",
};

export function useRoles(work: Work): Roles {
  const [roles, setRoles] = useState(NO_ROLES);
  const { python, draft } = useSession();
  const formula = draft ?? work.analysis.formula;
  useEffect(() => {
    const asking = new AbortController();
    const args = { reading: work.analysis.reading, formula };
    // An unfinished formula fails, which leaves the roles of the last valid one.
    python.callOn(work.file, "roles", args, { signal: asking.signal }).then(setRoles, () => {});
    return () => asking.abort();
  }, [work, formula, work.resumed]);
  return roles;
}

export interface ModelProps {
  work: Work;
  roles: Roles;
}

export const columnNames = (work: Work, kind?: string): string[] =>
  work.overview.preview.columns.filter((one) => !kind || one.kind === kind).map(({ name }) => name);

const unquoted = (label: string): string => label.replaceAll("`", "");

/** Entries of the formula, each with a cross that takes it out. */
export function Chips({ work, labels }: { work: Work; labels: string[] }) {
  const session = useSession();
  return (
    <>
      {labels.map((label) => (
        <button
          key={label}
          type="button"
          class="chip"
          aria-label={`Remove ${unquoted(label)}`}
          onClick={() => session.recast(work, "drop", label)}
        >
          <span>{unquoted(label)}</span>
        </button>
      ))}
    </>
  );
}

interface AdderProps {
  work: Work;
  label: string;
  change: Change;
  columns: string[];
  prompt?: string;
}

/** A list that acts on the column chosen, and goes back to its prompt. */
export function Adder({ work, label, change, columns, prompt = "Add…" }: AdderProps) {
  const session = useSession();
  return (
    <select
      class="adder"
      aria-label={label}
      onChange={({ currentTarget: select }) => {
        session.recast(work, change, select.value);
        select.value = "";
      }}
    >
      <option value="">{prompt}</option>
      {columns.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Family({ work }: { work: Work }) {
  const { family = "gaussian", link } = work.analysis;
  const own = FAMILIES.findIndex((one) => one.family === family && (!link || one.link === link));
  function choose(index: string) {
    const chosen = FAMILIES[Number(index)] ?? FAMILIES[0];
    const isUsualLink = FAMILIES.find((one) => one.family === chosen.family) === chosen;
    work.edit(withFamily(chosen.family, isUsualLink ? undefined : chosen.link));
  }
  return (
    <Select
      label="Outcome is"
      value={String(own)}
      options={FAMILIES.map((one, index) => [
        String(index),
        `${OUTCOMES[one.family]}: ${one.label.replace(" regression", "")}`,
      ])}
      onChange={choose}
    />
  );
}

export function ModelLists({ work, roles }: ModelProps) {
  const session = useSession();
  const { response, predictors, parts } = roles;
  const [outcome = ""] = response;
  const candidates = work.overview.preview.columns
    .filter(({ name, kind, distinct }) => kind !== "category" || distinct === 2 || name === outcome)
    .map(({ name }) => [name, name === outcome ? unquoted(parts.response) : name] as const);
  const unused = columnNames(work).filter((name) => !response.includes(name) && !predictors.includes(name));
  const further = [
    ...parts.offsets,
    ...parts.instrumented.map((term) => `${term}, instrumented`),
    ...parts.absorbed.map((factor) => `${factor}, absorbed`),
  ];
  return (
    <div class="model-lists">
      <Select
        label="Explain"
        value={outcome}
        options={outcome ? candidates : [["", "Choose an outcome…"], ...candidates]}
        onChange={(name) => session.recast(work, "response", name)}
      />
      <fieldset class="row predictors" aria-label="Predictors">
        <span class="note">by</span>
        <Chips work={work} labels={parts.terms} />
        {further.map((text) => (
          <span key={text} class="tag">
            {unquoted(text)}
          </span>
        ))}
        {unused.length > 0 && (
          <Adder work={work} label="Add a predictor" change="predictor" columns={unused} />
        )}
      </fieldset>
      <Family work={work} />
    </div>
  );
}
