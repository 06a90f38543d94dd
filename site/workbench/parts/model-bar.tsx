/** The file, undo and redo, and the formula. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { Tool } from "../../chart/tools";
import { counted } from "../state/notices";
import { useSession } from "../state/use-query";
import { Submit, VERBATIM } from "./common";
import { openPanel } from "./tabs";

export function FileBar({ onOpen }: { onOpen(): void }) {
  const session = useSession();
  const opening = session.opener.name;
  const work = opening ? null : session.work;
  const preview = work?.overview.preview;
  const rows = work?.shown?.results.ledger.read ?? (preview?.is_complete ? preview.n_rows : null);
  const size = [
    ...(rows === null ? [] : [counted(rows, "row")]),
    counted(preview?.columns.length ?? 0, "column"),
  ];
  return (
    <div class="file-bar">
      <div class="file-name">
        <h1>{opening ?? work?.file.name}</h1>
        <span class="note wide-only">{work ? size.join(", ") : "Opening…"}</span>
      </div>
      <div class="row">
        <button type="button" onClick={onOpen}>
          Open…
        </button>
        <span class="joined history">
          <Tool isOff={!work?.history.canUndo} onClick={() => session.travel("undo")}>
            Undo
          </Tool>
          <Tool isOff={!work?.history.canRedo} onClick={() => session.travel("redo")}>
            Redo
          </Tool>
        </span>
        <Tool isOff={!work?.shown} onClick={() => work && openPanel(work, "export")}>
          Export
        </Tool>
      </div>
    </div>
  );
}

export function FormulaBar() {
  const session = useSession();
  const { work, opener, draft } = session;
  const field = useRef<HTMLTextAreaElement>(null);
  const formula = draft ?? (opener.name ? "" : (work?.analysis.formula ?? ""));
  const fit = () => session.fit(field.current?.value ?? "");
  // The first model may arrive just as typing starts, and the typing must then replace it.
  useLayoutEffect(() => {
    if (draft === null && document.activeElement === field.current) field.current?.select();
  }, [formula]);
  return (
    <form class="formula-bar">
      <label for="formula">Formula</label>
      <div class="growing" data-text={formula}>
        <textarea
          {...VERBATIM}
          ref={field}
          id="formula"
          data-formula
          rows={1}
          enterkeyhint="go"
          placeholder="outcome ~ predictor"
          value={formula}
          onInput={(event) => session.type(event.currentTarget.value.replace(/\s*\n\s*/g, " "))}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.isComposing) return;
            event.preventDefault();
            fit();
          }}
        />
      </div>
      <Submit isPrimary={draft !== null || !work?.shown} onSubmit={fit}>
        Fit
      </Submit>
    </form>
  );
}
