/** Small pieces that the workbench's sections share. */
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DisplayView } from "../../engine/generated";
import { pageAddress } from "../../location/addresses";
import { useNearViewport } from "../../ui/near-viewport";
import { Problem } from "../../ui/problem";
import { type Query, useShown } from "../state/use-query";

export function Section(props: {
  id: string;
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section id={props.id} class="section" aria-labelledby={`${props.id}-title`}>
      <div class="section-head">
        <h2 id={`${props.id}-title`}>{props.title}</h2>
        {props.tools}
      </div>
      {props.children}
    </section>
  );
}

/** Brings a part of the page into view without touching the address, which the offline file uses. */
export function reveal(id: string, { unlessInView = false } = {}): void {
  const element = document.getElementById(id);
  const top = element?.getBoundingClientRect().top ?? 0;
  if (!unlessInView || top < 0 || top > innerHeight / 2) element?.scrollIntoView({ block: "start" });
}

/** Opens beside the workbench, so that a large file need not be read again. */
export function Term({ id, children }: { id: string; children: string }) {
  return (
    <a
      class="term"
      href={pageAddress("lesson", id)}
      target="_blank"
      rel="noopener"
      title="Explained in the lesson"
    >
      {children}
    </a>
  );
}

/** Work that nobody is looking at waits until they scroll near it. */
export function useIsNear<T extends Element>(): [RefObject<T | null>, boolean] {
  const element = useRef<T>(null);
  const [isNear, setNear] = useState(false);
  useNearViewport(element, () => setNear(true));
  return [element, isNear];
}

/** A query's error, or that it is still running. */
export function Awaiting({ query, children }: { query: Query<unknown>; children?: string }) {
  const { work } = useShown();
  const { error, value } = query;
  if (!error) return value === undefined && children ? <p class="note">{children}</p> : null;
  if (error.kind === "user" || error.kind === "bug") return <Problem error={error} />;
  return (
    <p class="note row">
      {error.kind === "crashed" ? error.message : "Stopped."}
      <button type="button" class="small" onClick={() => work.resume()}>
        Resume
      </button>
    </p>
  );
}

export function Scrolling({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <section class="table-scroll" aria-label={label} tabindex={0}>
      {children}
    </section>
  );
}

/** A closing parenthesis, such as a standard error, goes on a line of its own to keep the column narrow. */
function stacked(text: string): ComponentChildren {
  const [, main, aside] = /^(.+) (\([^()]+\))$/.exec(text) ?? [];
  if (!aside) return text;
  return (
    <>
      {main} <span class="aside">{aside}</span>
    </>
  );
}

interface PlainTableProps {
  table: DisplayView;
  /** By heading, its place in the lesson. */
  terms?: Record<string, string>;
  /** Whether the last column holds words rather than numbers. */
  endsInWords?: boolean;
}

export function PlainTable({ table, terms = {}, endsInWords }: PlainTableProps) {
  const align = (index: number) => (endsInWords && index === table.header.length - 1 ? "remark" : "numeric");
  return (
    <>
      <Scrolling label={table.title}>
        <table class="plain">
          <thead>
            <tr>
              {table.header.map((heading, index) => (
                <th key={index} scope="col" class={index ? align(index) : undefined}>
                  {terms[heading] ? <Term id={terms[heading]}>{heading}</Term> : stacked(heading)}
                  {!heading && <span class="visually-hidden">Of</span>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map(([label, ...cells]) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                {cells.map((cell, index) => (
                  <td key={index} class={align(index + 1)}>
                    {stacked(cell)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
      {table.notes.length > 0 && <p class="note table-notes">{table.notes.join("\n")}</p>}
    </>
  );
}

export interface SelectProps {
  label: string;
  value: string;
  /** A name, or a value and its name. */
  options: readonly (string | readonly [string, string])[];
  onChange(value: string): void;
  isLabelHidden?: boolean;
}

export function Select({ label, value, options, onChange, isLabelHidden }: SelectProps) {
  const select = (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {options.map((option) => {
        const [own, name] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={own} value={own}>
            {name}
          </option>
        );
      })}
    </select>
  );
  if (isLabelHidden) return select;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the select is inside
    <label class="field">
      <span>{label}</span>
      {select}
    </label>
  );
}

/** For text that is code: nothing may correct or capitalise it. */
export const VERBATIM = {
  autocomplete: "off",
  autocapitalize: "off",
  // In lower case Preact would set the property, to which the text "off" is true.
  autoCorrect: "off",
  spellcheck: false,
} as const;

/** Enter in a form clicks its button. The click does the work, since a sandboxed frame fires no submit event. */
export function Submit(props: { onSubmit(): void; isPrimary?: boolean; children: string }) {
  return (
    <button
      type="submit"
      class={props.isPrimary ? "primary" : undefined}
      onClick={(event) => {
        event.preventDefault();
        if (event.currentTarget.form?.reportValidity()) props.onSubmit();
      }}
    >
      {props.children}
    </button>
  );
}

export interface EntryProps {
  label: string;
  placeholder: string;
  value: string;
  action: string;
  onEnter(text: string): void;
}

/** Text that takes effect on Enter or by its button. */
export function Entry({ label, placeholder, value, action, onEnter }: EntryProps) {
  const [text, setText] = useState(value);
  useLayoutEffect(() => setText(value), [value]);
  return (
    <form class="entry">
      <label class="field">
        <span>{label}</span>
        <input
          {...VERBATIM}
          placeholder={placeholder}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <Submit onSubmit={() => onEnter(text.trim())}>{action}</Submit>
    </form>
  );
}
