import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { EngineError } from "../../engine/client";
import type { Analysis } from "./analysis";
import type { Picked, Results } from "./answers";
import type { AskOptions } from "./python";
import type { Work } from "./work";

/** Work that has results, as every part below the model bar needs it. */
export interface Shown {
  work: Work;
  analysis: Analysis;
  results: Results;
  /** What the visitor picked, or else the most influential row. */
  picked: Picked;
}

export const ShownContext = createContext<Shown>(null as never);

export const useShown = (): Shown => useContext(ShownContext);

/** While `isStale`, the value or error is that of an earlier question. */
export interface Answer<T> {
  value?: T;
  error?: EngineError;
  isStale: boolean;
}

/** Python's answer to a question about the analysis on show. With `args` null, nothing is asked. */
export function useAnswer<T>(name: string, args: object | null, options: AskOptions = {}): Answer<T> {
  const { work, analysis } = useShown();
  const key = JSON.stringify(args);
  const [last, setLast] = useState<{ value?: T; error?: EngineError; key?: string; analysis?: Analysis }>({});
  const isStale = last.key !== key || last.analysis !== analysis;
  useLayoutEffect(() => {
    if (!args || (!isStale && !last.error)) return;
    const asking = new AbortController();
    if (last.error) setLast({});
    work.ask<T>(name, args, { ...options, signal: asking.signal }).then(
      (value) => setLast({ value, key, analysis }),
      (error) => setLast({ error, key, analysis }),
    );
    return () => asking.abort();
  }, [key, analysis, work.resumed]);
  return args ? { value: last.value, error: last.error, isStale } : { isStale: false };
}
