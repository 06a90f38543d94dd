/** All that is a step away from the verdict. Only the open panel asks Python for anything. */
import { useShown } from "../state/use-query";
import type { FullVerdict } from "../state/use-verdict";
import { PANELS } from "../state/work";
import { Figures } from "../views/figures";
import { ProofPanel } from "../views/proof";
import { AllRows } from "./all-rows";
import { BothWays } from "./both-ways";
import { Exports } from "./exports";
import { Findings } from "./findings";
import { Fits } from "./fits";
import { Groups } from "./groups";
import { Tabs } from "./tabs";

export function Panels({ verdict }: { verdict: FullVerdict | null }) {
  const { work } = useShown();
  const content = {
    findings: verdict && <Findings verdict={verdict} />,
    figures: <Figures marked={verdict?.opening.picture?.rows} />,
    proof: <ProofPanel />,
    groups: <Groups />,
    coefficients: <Fits />,
    both: <BothWays />,
    rows: <AllRows />,
    export: <Exports />,
  };
  const open = verdict?.others.filter((one) => one.is_open && one !== verdict.lead) ?? [];
  return (
    <div id="panels">
      <Tabs work={work} counts={{ findings: open.length }} />
      <div id="panel" class="panel" role="tabpanel" aria-labelledby={`tab-${work.panel}`}>
        <h2 class="visually-hidden">{PANELS[work.panel]}</h2>
        {content[work.panel]}
      </div>
    </div>
  );
}
