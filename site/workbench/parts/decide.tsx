/** Choosing what to do about some rows, and saying why. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ACTIONS, type DecisionRequest, type Slip } from "../../engine/generated";
import { Problem } from "../../ui/problem";
import { useQuery, useShown } from "../state/use-query";
import { Select, Submit, VERBATIM } from "./common";

type Action = keyof typeof ACTIONS;

const MOST_NAMED = 4;

const REASONS: Record<Action, string> = {
  keep: "such as: checked, and it is real",
  correct: "such as: a typo; the source says so",
  missing: "such as: a placeholder for unknown",
  exclude: "such as: an impossible value",
  set_aside: "such as: not what the study is about",
};

export interface ReasonProps {
  /** The decisions, given their reason. */
  choices(reason: string): DecisionRequest[];
  hint: string;
  submit: string;
  /** The index of the unplaced decision that this one replaces. */
  placing?: number;
  onDone(): void;
  onCancel(): void;
  children?: ComponentChildren;
}

/** The last step of every decision. What was typed stays if Python refuses it. */
export function ReasonForm({ choices, hint, submit, placing, onDone, onCancel, children }: ReasonProps) {
  const { work, analysis } = useShown();
  const [reason, setReason] = useState(analysis.unplaced?.[placing ?? -1]?.reason ?? "");
  const [isTicked, setTicked] = useState(false);
  const targets = choices("").map(({ value: _, ...target }) => target);
  const conflicts = useQuery("conflicts", analysis.decisions.length ? { choices: targets } : null);
  const undone = conflicts.isStale ? [] : (conflicts.value ?? []);
  // A tick is consent to undo those decisions alone.
  useLayoutEffect(() => setTicked(false), [JSON.stringify(targets), analysis.decisions]);
  const [problem, setProblem] = useState<Error>();
  const form = useRef<HTMLFormElement>(null);
  // On a phone the message would push the buttons out of the sheet.
  useLayoutEffect(() => {
    if (problem) form.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  const [isSending, setSending] = useState(false);
  const earlier = useId();
  async function send() {
    if (isSending) return;
    setSending(true);
    const chosen = choices(reason.trim()).map((choice) => ({ ...choice, overrides: isTicked }));
    await work.decide(chosen, placing).then(onDone, setProblem);
    setSending(false);
  }
  return (
    <form ref={form} class="decision-form">
      {children}
      <label class="field">
        <span>Reason</span>
        <input
          type="text"
          required
          maxlength={2000}
          list={earlier}
          autocomplete="off"
          placeholder={hint}
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
      </label>
      <datalist id={earlier}>
        {[...new Set(analysis.decisions.map((decision) => decision.reason))].map((text) => (
          <option key={text} value={text} />
        ))}
      </datalist>
      {undone.length > 0 && (
        <label class="override">
          <input type="checkbox" checked={isTicked} onChange={() => setTicked(!isTicked)} />
          <span>
            Also undo, on these rows: {undone.slice(0, MOST_NAMED).join("; ")}
            {undone.length > MOST_NAMED && `; and ${undone.length - MOST_NAMED} more`}.
          </span>
        </label>
      )}
      {problem && <Problem error={problem} />}
      <div class="row">
        <Submit isPrimary onSubmit={send}>
          {submit}
        </Submit>
        <button type="button" onClick={onCancel}>
          Discard
        </button>
      </div>
    </form>
  );
}

interface DecideProps {
  target: Pick<DecisionRequest, "rows" | "rule">;
  likeliest: string | null;
  slip: Slip | null;
  onDecided(): void;
}

export function Decide({ target, likeliest, slip, onDecided }: DecideProps) {
  const { work, results } = useShown();
  const [action, setAction] = useState<Action | null>(null);
  const [chosenColumn, setColumn] = useState<string | null>(null);
  const [typed, setValue] = useState<string | null>(null);
  const group = useId();
  const column = chosenColumn ?? likeliest ?? results.columns[0] ?? "";
  // A number, unlike its text, means the same whatever the file's decimal mark.
  const value = typed ?? (slip?.column === column ? slip.value : "");
  const { columns } = work.overview.preview;
  const names = new Set([...results.columns, ...columns.map(({ name }) => name)]);
  const levels = useId();
  const isEdit = action === "correct" || action === "missing";
  useLayoutEffect(() => {
    const form = document.getElementById(group)?.nextElementSibling;
    if (!action || !form) return;
    [...form.querySelectorAll("input")].find(({ value }) => !value)?.focus({ preventScroll: true });
    form.scrollIntoView({ block: "nearest" });
  }, [action]);
  const close = () => {
    document.getElementById(group)?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    setAction(null);
    setValue(null);
  };
  return (
    <>
      <fieldset id={group} class="actions">
        <legend>What should be done?</legend>
        {Object.entries(ACTIONS).map(([name, label]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === action}
            onClick={() => setAction(name === action ? null : (name as Action))}
          >
            {label}
          </button>
        ))}
      </fieldset>
      {action && (
        <ReasonForm
          hint={REASONS[action]}
          submit="Apply"
          choices={(reason) => [
            { ...target, action, reason, ...(isEdit && { column }), ...(action === "correct" && { value }) },
          ]}
          onDone={() => {
            close();
            onDecided();
          }}
          onCancel={close}
        >
          {isEdit && <Select label="Column" value={column} options={[...names]} onChange={setColumn} />}
          {action === "correct" && (
            <label class="field">
              <span>New value</span>
              <input
                {...VERBATIM}
                required
                list={levels}
                value={value}
                onInput={(event) => setValue(event.currentTarget.value)}
              />
            </label>
          )}
          <datalist id={levels}>
            {columns
              .find(({ name }) => name === column)
              ?.levels.map((level) => (
                <option key={level} value={level} />
              ))}
          </datalist>
        </ReasonForm>
      )}
    </>
  );
}
