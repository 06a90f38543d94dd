/** The verdict and the findings: those that came with the fit, joined by the slower search when it ends. */
import type { ShownFinding, ShownVerdict } from "../../engine/generated";
import { type Query, useQuery, useShown } from "./use-query";

export interface FullVerdict extends ShownVerdict {
  /** The finding that the verdict rests on. */
  lead?: ShownFinding;
  search: Query<ShownVerdict>;
}

/** Null while a large table's first verdict is on its way. */
export function useVerdict(): FullVerdict | null {
  const quick = useShown().results.verdict;
  const options = { urgency: "later", task: "Looking for rows that overturn it" } as const;
  const search = useQuery("full_verdict", quick && {}, options);
  if (!quick) return null;
  const slow = search.isStale ? undefined : search.value;
  const { opening, outcome, cause } = slow ?? quick;
  const others = [...quick.others, ...(slow?.others ?? [])].sort((a, b) => a.rank - b.rank);
  const kind = outcome === "fragile" ? "overturn" : cause;
  return { opening, outcome, cause, others, lead: others.find((one) => one.kind === kind), search };
}
