/** Chooses a chart's data: a built-in set, or columns pasted from a spreadsheet. */
import { useMemo, useState } from "preact/hooks";
import { detailsOf, engine } from "../engine/client";
import type { SceneData } from "../engine/generated";
import { EngineStatus } from "../engine/status";
import { Dialog } from "../ui/dialog";
import { Problem } from "../ui/problem";
import type { ChartModel } from "./model";
import { defaultLayers, hasOnlyOutcomes, isYesNo, sceneOf, withFamily } from "./scene";
import { dataKeyOf } from "./state";
import { Tool } from "./tools";

function PasteDialog({ onData, onClose }: { onData(data: SceneData): void; onClose(): void }) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<Error>();
  const [choice, setChoice] = useState<{ columns: string[]; x: string; y: string }>();
  const [isReading, setReading] = useState(false);
  async function submit() {
    setReading(true);
    setProblem(undefined);
    try {
      onData(
        await (choice
          ? engine.call("points.pasted_columns", { text, x: choice.x, y: choice.y })
          : engine.call("points.pasted", { text, family: null })),
      );
      onClose();
    } catch (error) {
      const columns = detailsOf(error, "ColumnChoiceError")?.numeric_columns ?? [];
      const [x, y] = columns;
      if (x && y) setChoice({ columns, x, y });
      else setProblem(error as Error);
    }
    setReading(false);
  }
  return (
    <Dialog title="Paste two columns" onClose={onClose}>
      {/* Not a form, which a sandboxed embed could not submit. */}
      <div class="dialog-body">
        <p class="note">
          Copy them from a spreadsheet, x first. Headings and a column of names are optional. An outcome of
          yes and no, or of 0 and 1, gets a logistic curve. Nothing leaves this browser.
        </p>
        <textarea
          aria-label="Two columns"
          rows={9}
          data-autofocus
          spellcheck={false}
          placeholder={"hours\tscore\n1.5\t52\n3\t61\n4.5\t74"}
          onInput={(event) => {
            setText(event.currentTarget.value);
            setChoice(undefined);
          }}
        />
        {choice && (
          <div class="row">
            <span role="status">Choose two of these columns.</span>
            {(["x", "y"] as const).map((axis) => (
              <label key={axis} class="field">
                {axis}
                <select
                  aria-label={`Column for ${axis}`}
                  value={choice[axis]}
                  onChange={({ currentTarget }) => setChoice({ ...choice, [axis]: currentTarget.value })}
                >
                  {choice.columns.map((name) => (
                    <option key={name} value={name}>
                      {name}
                    </option>
                  ))}
                </select>
              </label>
            ))}
          </div>
        )}
        {problem && <Problem error={problem} />}
        <div class="row">
          <button type="button" class="primary" disabled={isReading} onClick={submit}>
            Plot them
          </button>
          {isReading && <EngineStatus />}
        </div>
      </div>
    </Dialog>
  );
}

export function DataTools({ model, datasets }: { model: ChartModel; datasets: SceneData[] }) {
  const [isPasting, setPasting] = useState(false);
  function open(data: SceneData) {
    const layers = data.family === model.scene.family ? model.scene.layers : defaultLayers(data);
    model.open({ scene: sceneOf(data, layers), areLinesHidden: false });
  }
  const builtIn = useMemo(() => new Map(datasets.map((data) => [dataKeyOf(data), data])), [datasets]);
  // By name in the menu: the built-in sets, and then those that were pasted or came in a link.
  const keys = new Map<string, string>();
  for (const key of new Set([...builtIn.keys(), ...model.visited.keys()])) {
    const title = (builtIn.get(key) ?? model.visited.get(key)?.scene)?.title ?? "";
    let name = title;
    for (let copy = 2; keys.has(name); copy++) name = `${title} (${copy})`;
    keys.set(name, key);
  }
  function choose(name: string) {
    const key = keys.get(name) ?? "";
    const [data, left] = [builtIn.get(key), model.visited.get(key)];
    if (data) open(data);
    else if (left) model.resume(left);
  }
  return (
    <div class="row">
      <label class="field">
        <span class="row-title">Data</span>
        <select
          value={[...keys].find(([, key]) => key === model.present.dataKey)?.[0]}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {[...keys.keys()].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <Tool
        onClick={() => {
          engine.start("points");
          setPasting(true);
        }}
      >
        Paste data…
      </Tool>
      {hasOnlyOutcomes(model.scene) && (
        <label class="switch">
          <input
            type="checkbox"
            checked={isYesNo(model.scene)}
            onChange={({ currentTarget }) =>
              model.edit(withFamily(model.scene, currentTarget.checked ? "binomial" : "gaussian"))
            }
          />
          Logistic curve
        </label>
      )}
      {isPasting && <PasteDialog onData={open} onClose={() => setPasting(false)} />}
    </div>
  );
}
