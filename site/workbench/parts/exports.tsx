import { useState } from "preact/hooks";
import { type EngineError, isCancelled } from "../../engine/client";
import { download } from "../../ui/download";
import { useShown } from "../state/use-answer";
import { Section } from "./common";

const EXPORTS = [
  {
    kind: "report",
    name: "Report",
    ending: "-report.html",
    type: "text/html",
    about: "One file to read or print: findings, figures, decisions with their reasons, both ways.",
  },
  {
    kind: "analysis",
    name: "Analysis",
    ending: "-analysis.json",
    type: "application/json",
    about: "The model and decisions with the file’s hash. Open it here again, or replay it.",
  },
  {
    kind: "csv",
    name: "Annotated CSV",
    ending: "-annotated.csv",
    type: "text/csv",
    about: "Every row as recorded, with its influence and what was decided.",
  },
  {
    kind: "r",
    name: "R code",
    ending: ".R",
    type: "text/plain",
    about: "From your file to the same final model.",
  },
  {
    kind: "python",
    name: "Python code",
    ending: "-model.py",
    type: "text/plain",
    about: "From your file to the same final model.",
  },
];

export const stemOf = (file: File): string => file.name.replace(/(\.\w{1,4})?(\.gz)?$/i, "") || "data";

export function Exports() {
  const { work } = useShown();
  const [problem, setProblem] = useState("");
  function save({ kind, name, ending, type }: (typeof EXPORTS)[number]) {
    setProblem("");
    work.export(kind, `Exporting: ${name}`).then(
      (bytes) => download(new Blob([bytes], { type }), stemOf(work.file) + ending),
      (error: EngineError) => setProblem(isCancelled(error) ? "" : error.message),
    );
  }
  return (
    <Section id="export" title="Export">
      <ul class="cards">
        {EXPORTS.map((each) => (
          <li key={each.kind}>
            <button type="button" class="card" data-export={each.kind} onClick={() => save(each)}>
              <strong>{each.name}</strong>
              <span>{each.about}</span>
            </button>
          </li>
        ))}
      </ul>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <p class="note">
        A reviewer gets the same report and numbers from <code>leverline report FILE ANALYSIS.json</code>. The
        command and the code need the data file.{" "}
        <button type="button" class="link" onClick={() => download(work.file, work.file.name)}>
          Save a copy of {work.file.name}
        </button>
      </p>
    </Section>
  );
}
