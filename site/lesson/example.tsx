/** Python that the reader can edit and run. */
import { useRef, useState } from "preact/hooks";
import { Tool } from "../chart/tools";
import { Engine, isCancelled, type Progress } from "../engine/client";
import { EngineStatus, useEngineStatus } from "../engine/status";
import "./example.css";

/** The examples have a Python of their own, so that nothing typed in them can reach the figures. */
const sandbox = new Engine();

let unfinishedRuns = 0;

const STATUS = {
  fresh: "Edit it, then run it.",
  queued: "Waiting for another example. Stop ends both.",
  running: "Running…",
  finished: "Finished.",
};

export interface ExampleProps {
  name: string;
  code: string;
  /** What the code printed at build time. */
  output: string;
}

export function Example({ name, code, output }: ExampleProps) {
  const editor = useRef<HTMLTextAreaElement>(null);
  const [outcome, setOutcome] = useState({ output, error: "" });
  const [state, setState] = useState<keyof typeof STATUS>("fresh");
  const lastRun = useRef(0);
  const { phase } = useEngineStatus(sandbox);
  const isRunning = state === "running" || state === "queued";

  async function run() {
    if (isRunning) return;
    const thisRun = ++lastRun.current;
    setState(unfinishedRuns++ ? "queued" : "running");
    let printed = "";
    function onProgress({ message }: Progress) {
      if (thisRun !== lastRun.current) return;
      printed += message;
      setOutcome({ output: printed, error: "" });
      setState("running");
    }
    const result = await sandbox
      .call("examples.run", { code: editor.current?.value ?? "" }, { onProgress })
      .catch((error) => ({ output: printed, error: isCancelled(error) ? "Stopped." : error.message }));
    unfinishedRuns--;
    if (thisRun !== lastRun.current) return;
    setOutcome(result.output || result.error ? result : { output: "(Nothing was printed.)", error: "" });
    setState("finished");
  }

  function reset() {
    lastRun.current++;
    // The reader's code may have changed NumPy or Leverline themselves.
    if (state !== "fresh") sandbox.restart();
    (editor.current as HTMLTextAreaElement).value = code;
    setOutcome({ output, error: "" });
    setState("fresh");
  }

  function runByKey(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void run();
  }

  return (
    <div class="example" data-state={state}>
      <textarea
        ref={editor}
        aria-label={`Python code: ${name.replaceAll("-", " ")}`}
        rows={code.split("\n").length}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        autoCorrect="off"
        defaultValue={code}
        onKeyDown={runByKey}
      />
      <div class="example-tools">
        <button type="button" class="primary" aria-disabled={isRunning} onClick={run}>
          Run
        </button>
        <Tool isOff={!isRunning} onClick={() => sandbox.restart()}>
          Stop
        </Tool>
        <Tool onClick={reset}>Reset</Tool>
        {isRunning && phase !== "ready" ? (
          <EngineStatus engine={sandbox} />
        ) : (
          <span class="note">{STATUS[state]}</span>
        )}
      </div>
      <pre tabindex={0} aria-live="polite" aria-busy={isRunning}>
        <samp>{outcome.output}</samp>
        {outcome.error && <strong>{outcome.error}</strong>}
      </pre>
    </div>
  );
}
