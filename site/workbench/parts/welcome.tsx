/** The ways in: a file, pasted cells, an example, or work begun before. */
import { useState } from "preact/hooks";
import { Dialog } from "../../ui/dialog";
import type { Catalogue } from "../state/answers";
import { chooseFile, desk } from "../state/desk";
import { counted } from "../state/notices";
import type { Saved } from "../state/storage";

export const openPasted = (text: string): void => desk.open([new File([text], "pasted.txt")]);

function PasteDialog({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  return (
    <Dialog title="Paste cells" onClose={onClose}>
      <textarea
        rows={9}
        wrap="off"
        autofocus
        spellcheck={false}
        aria-label="Cells from a spreadsheet, with their names in the first row"
        placeholder="Cells from a spreadsheet, with their names in the first row"
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row">
        <button
          type="button"
          class="primary"
          onClick={() => {
            onClose();
            openPasted(text);
          }}
        >
          Use these cells
        </button>
      </div>
    </Dialog>
  );
}

function Earlier({ saved }: { saved: Saved }) {
  const { analysis, fileName, savedAt, id } = saved;
  const [isAsking, setAsking] = useState(false);
  const when = new Date(savedAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const erase = () => (analysis.decisions.length && !isAsking ? setAsking(true) : desk.erase(id));
  return (
    <li>
      <button type="button" class="card" onClick={() => desk.resume(saved)}>
        <strong>{fileName}</strong>
        <code>{analysis.formula}</code>
        <span>
          {counted(analysis.decisions.length, "decision")} · {when}
        </span>
      </button>
      <button type="button" class="small" onClick={erase} onBlur={() => setAsking(false)}>
        {isAsking ? "Erase for good" : "Erase"}
        <span class="visually-hidden"> the analysis of {fileName}</span>
      </button>
    </li>
  );
}

export function Sources({ catalogue, earlier }: { catalogue: Catalogue; earlier: Saved[] }) {
  const [isPasting, setPasting] = useState(false);
  return (
    <div class="sources">
      <div class="drop-here">
        <p class="drop-title">Drop a file anywhere on this page</p>
        <div class="row">
          <button type="button" class="primary" onClick={chooseFile}>
            Choose a file
          </button>
          <button type="button" onClick={() => setPasting(true)}>
            Paste cells
          </button>
        </div>
        <p class="note">CSV, TSV, Excel, ODS or gzip, as it was saved; or an analysis that you exported.</p>
        <p class="note">
          <strong>Your data stays in this browser.</strong> Nothing is uploaded.
        </p>
      </div>
      {earlier.length > 0 && (
        <>
          <h2>Go on with earlier work</h2>
          <ul class="cards earlier">
            {earlier.map((saved) => (
              <Earlier key={saved.id} saved={saved} />
            ))}
          </ul>
        </>
      )}
      <h2>Try an example</h2>
      <ul class="cards">
        {catalogue.examples.map(({ name, title, formula, credit }) => (
          <li key={name}>
            <button type="button" class="card" onClick={() => desk.openExample(name, formula)}>
              <strong>{title}</strong>
              <code>{formula}</code>
              <span>Data: {credit}</span>
            </button>
          </li>
        ))}
      </ul>
      {isPasting && <PasteDialog onClose={() => setPasting(false)} />}
    </div>
  );
}
