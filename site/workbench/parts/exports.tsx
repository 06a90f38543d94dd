import { useState } from "preact/hooks";
import { type EngineError, isCancelled } from "../../engine/client";
import { download } from "../../ui/download";
import { useShown } from "../state/use-query";
import type { ExportKind, Work } from "../state/work";

const OF_THE_WORK = [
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
] as const;

const FOR_A_PAPER = [
  {
    kind: "methods",
    name: "Methods paragraph",
    ending: "-methods.txt",
    type: "text/plain",
    about: "What was checked and decided, in a few sentences.",
  },
  {
    kind: "word",
    name: "Table for Word",
    ending: "-table.docx",
    type: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    about: "The model with and without the decisions.",
  },
  {
    kind: "latex",
    name: "Table for LaTeX",
    ending: "-table.tex",
    type: "application/x-tex",
    about: "The same table.",
  },
  {
    kind: "markdown",
    name: "Table for Markdown",
    ending: "-table.md",
    type: "text/markdown",
    about: "The same table.",
  },
  {
    kind: "citation",
    name: "How to cite",
    ending: "CITATION.cff",
    type: "text/yaml",
    about: "Leverline’s entry, for a reference manager.",
  },
] as const;

const EXPORTS = [...OF_THE_WORK, ...FOR_A_PAPER];

export const stemOf = (file: File): string =>
  file.name.replace(/(\.\w{1,4}|\.parquet)?(\.gz)?$/i, "") || "data";

function useExport(work: Work): [save: (kind: ExportKind) => void, problem: string] {
  const [problem, setProblem] = useState("");
  function save(kind: ExportKind) {
    const { name, ending, type } = EXPORTS.find((each) => each.kind === kind) as (typeof EXPORTS)[number];
    setProblem("");
    work.export(kind, `Exporting: ${name}`).then(
      (content) =>
        download(new Blob([content], { type }), (kind === "citation" ? "" : stemOf(work.file)) + ending),
      (error: EngineError) => setProblem(isCancelled(error) ? "" : error.message),
    );
  }
  return [save, problem];
}

export function ExportAnalysis({ work }: { work: Work }) {
  const [save, problem] = useExport(work);
  return (
    <>
      <button type="button" class="small" onClick={() => save("analysis")}>
        Export the analysis
      </button>
      {problem && <span class="problem">{problem}</span>}
    </>
  );
}

export function Exports() {
  const { work } = useShown();
  const [save, problem] = useExport(work);
  const cards = (exports: readonly (typeof EXPORTS)[number][]) => (
    <ul class="cards">
      {exports.map((each) => (
        <li key={each.kind}>
          <button type="button" class="card" data-export={each.kind} onClick={() => save(each.kind)}>
            <strong>{each.name}</strong>
            <span>{each.about}</span>
          </button>
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {cards(OF_THE_WORK)}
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
      <h3>For a paper</h3>
      {cards(FOR_A_PAPER)}
    </>
  );
}
