/** The rest of the model, from lists: further terms, standard errors, and which rows count how much. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { STANDARD_ERRORS } from "../../engine/generated";
import type { Change } from "../state/session";
import { useSession } from "../state/use-query";
import type { Work } from "../state/work";
import { Entry, Select } from "./common";
import { Adder, Chips, columnNames, type ModelProps } from "./model-lists";

const NONE = ["", "None"] as const;

const clustersOf = ({ analysis }: Work): string[] => [analysis.cluster ?? []].flat();

function Part({ name, hint, children }: { name: string; hint: string; children: ComponentChildren }) {
  return (
    <fieldset class="part">
      <legend>
        {name} <span class="note">{hint}</span>
      </legend>
      <div class="row">{children}</div>
    </fieldset>
  );
}

interface PairProps {
  work: Work;
  change: Change;
  labels: [string, string];
  prompts: [string, string];
  columns: string[];
}

/** Two lists, which act once both have a column. */
function Pair({ work, change, labels, prompts, columns }: PairProps) {
  const session = useSession();
  const [chosen, setChosen] = useState(["", ""]);
  function choose(side: number, name: string) {
    const [first = "", second = ""] = chosen.with(side, name);
    setChosen(first && second ? ["", ""] : [first, second]);
    if (first && second) session.recast(work, change, first, second);
  }
  return (
    <>
      {labels.map((label, side) => (
        <Select
          key={label}
          label={label}
          isLabelHidden
          value={chosen[side] ?? ""}
          options={[["", prompts[side] ?? ""], ...columns.filter((name) => name !== chosen[1 - side])]}
          onChange={(name) => choose(side, name)}
        />
      ))}
    </>
  );
}

function Terms({ work, roles }: ModelProps) {
  const session = useSession();
  const { response, parts, logged, predictors, failures } = roles;
  const { family } = work.analysis;
  const others = columnNames(work).filter((name) => !response.includes(name));
  const numbers = columnNames(work, "number");
  const spare = numbers.filter((name) => others.includes(name));
  const isRate = family?.includes("poisson");
  return (
    <div class="option-group">
      <h2 class="option-title">Terms</h2>
      <Part name="Logs" hint="for effects in per cent">
        {[...new Set([...(family ? [] : response), ...predictors])]
          .filter((name) => numbers.includes(name))
          .map((name) => (
            <button
              key={name}
              type="button"
              class="small"
              aria-pressed={logged.includes(name)}
              onClick={() => session.recast(work, "log", name)}
            >
              log({name})
            </button>
          ))}
      </Part>
      <Part name="Interaction" hint="where one effect depends on another">
        <Pair
          work={work}
          change="interaction"
          labels={["Interaction of", "Interaction with"]}
          prompts={["Of…", "with…"]}
          columns={others}
        />
      </Part>
      <Part
        name={isRate ? "Exposure" : "Offset"}
        hint={isRate ? "turns counts into rates, as an offset" : "a term with a coefficient of 1"}
      >
        <Chips work={work} labels={parts.offsets} />
        <Adder work={work} label="Add an offset" change={isRate ? "exposure" : "offset"} columns={spare} />
      </Part>
      {!response.some((name) => !numbers.includes(name)) && (
        <Part name="Non-events" hint="if the outcome counts events among trials">
          <Select
            label="Non-events"
            isLabelHidden
            value={failures ?? ""}
            options={[NONE, ...numbers.filter((name) => name !== response[0])]}
            onChange={(name) => session.recast(work, "failures", name)}
          />
        </Part>
      )}
    </div>
  );
}

function Design({ work, roles: { response, parts } }: ModelProps) {
  const others = columnNames(work).filter((name) => !response.includes(name));
  const { errors = "classical" } = work.analysis;
  const clusters = clustersOf(work);
  function setCluster(way: number, name: string) {
    const [first, second] = [clusters[0], clusters[1]].with(way, name).filter(Boolean) as string[];
    const isJackknifed = errors === "jackknife" && first && !second;
    work.edit({
      cluster: first && second ? [first, second] : (first ?? null),
      errors: isJackknifed ? errors : "classical",
    });
  }
  const kinds: [string, string][] = clusters.length
    ? [
        ["classical", "Clustered"],
        ...(clusters[1] ? [] : [["jackknife", "Cluster jackknife"] as [string, string]]),
      ]
    : Object.entries(STANDARD_ERRORS).map(([name, robust]) => [
        name,
        robust ? `${robust} (robust)` : "Classical",
      ]);
  return (
    <div class="option-group">
      <h2 class="option-title">Design and errors</h2>
      <Part name="Fixed effects" hint="absorb each firm or year">
        <Chips work={work} labels={parts.absorbed} />
        <Adder work={work} label="Absorb a factor" change="absorbed" columns={others} />
      </Part>
      <Part name="Instruments" hint="for two-stage least squares">
        <Chips work={work} labels={parts.instrumented} />
        {parts.instruments.length > 0 && <span class="note">by</span>}
        <Chips work={work} labels={parts.instruments} />
        <Pair
          work={work}
          change="instrument"
          labels={["Predictor to instrument", "Its instrument"]}
          prompts={["Instrument…", "by…"]}
          columns={others}
        />
      </Part>
      <Part name="Clusters" hint="rows that are not independent">
        {["Cluster by", "And also by"].slice(0, clusters.length + 1).map((label, way) => (
          <Select
            key={label}
            label={label}
            isLabelHidden={!way}
            value={clusters[way] ?? ""}
            options={[NONE, ...others.filter((name) => name !== clusters[1 - way])]}
            onChange={(name) => setCluster(way, name)}
          />
        ))}
      </Part>
      <Part name="Standard errors" hint="">
        <Select
          label="Kind of errors"
          isLabelHidden
          value={kinds.some(([name]) => name === errors) ? errors : "classical"}
          options={kinds}
          onChange={(name) => work.edit({ errors: name })}
        />
      </Part>
    </div>
  );
}

function Rows({ work }: { work: Work }) {
  const { weights, id_column, filter, reference = {} } = work.analysis;
  const setReference = (label: string, level: string) => {
    const { [label]: _, ...others } = reference;
    work.edit({ reference: level ? { ...others, [label]: level } : others });
  };
  return (
    <div class="option-group">
      <h2 class="option-title">Rows and levels</h2>
      <Select
        label="Weights"
        value={weights ?? ""}
        options={[NONE, ...columnNames(work, "number")]}
        onChange={(name) => work.edit({ weights: name || null })}
      />
      <Select
        label="Name rows by"
        value={id_column ?? ""}
        options={[["", "Row number"], ...columnNames(work)]}
        onChange={(name) => work.edit({ id_column: name || null })}
      />
      {Object.entries(work.shown?.results.levels ?? {}).map(([label, levels]) => (
        <Select
          key={label}
          label={`Reference for ${label}`}
          value={reference[label] ?? ""}
          options={[["", "First level"], ...levels]}
          onChange={(level) => setReference(label, level)}
        />
      ))}
      <Entry
        label="Use only rows where"
        placeholder="a rule, such as x > 0"
        value={filter ?? ""}
        action="Filter"
        onEnter={(rule) => work.setFilter(rule)}
      />
    </div>
  );
}

export function Options(props: ModelProps) {
  return (
    <div class="options">
      <Terms {...props} />
      <Design {...props} />
      <Rows work={props.work} />
    </div>
  );
}
