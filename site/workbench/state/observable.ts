import { useLayoutEffect, useReducer } from "preact/hooks";

/** State that lives outside the components, and tells them when it changes. */
export class Observable {
  private listeners = new Set<() => void>();

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}

export function useObserved<T extends Observable>(source: T): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => source.subscribe(() => redraw()), [source]);
  return source;
}
