/** Inline in the lesson's head: what is below the first screen is laid out after the chart is live. */

const MARK = "data-opens-at-top";
const root = document.documentElement;
const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const layOut = () => root.removeAttribute(MARK);

// A fragment, a reload and Back each go to a place that depends on the height of all that is above it.
root.toggleAttribute(MARK, arrival?.type === "navigate" && !location.hash);
for (const type of ["load", "scroll", "hashchange", "beforeprint"])
  addEventListener(type, layOut, { once: true });

export {};
