import { useState } from "preact/hooks";

export interface NumberFieldProps {
  label: string;
  value: number;
  onCommit(value: number): void;
}

/** Squares of larger values overflow. */
const LARGEST = 1e100;

/** A number that takes effect on Enter or on leaving the field, so that "-" on the way to "-5" does nothing. */
export function NumberField({ label, value, onCommit }: NumberFieldProps) {
  const [draft, setDraft] = useState<string | null>(null);
  function commit({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (!input.reportValidity()) return;
    setDraft(null);
    if (input.valueAsNumber !== value) onCommit(input.valueAsNumber);
  }
  return (
    <input
      type="number"
      step="any"
      min={-LARGEST}
      max={LARGEST}
      required
      aria-label={label}
      value={draft ?? value}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={commit}
      onBlur={() => setDraft(null)}
    />
  );
}
