/** Everything below the model: the verdict with its picture, rows and record, and the rest a tab away. */
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Results as Fitted, ShownPicture } from "../engine/generated";
import { Announcement } from "../ui/announcement";
import { reveal } from "./parts/common";
import { Decisions, Unexported } from "./parts/decisions";
import { Inspector } from "./parts/inspector";
import { Ledger } from "./parts/ledger";
import { Panels } from "./parts/panels";
import { Ranked } from "./parts/ranked";
import { NextStep, VerdictHead } from "./parts/verdict";
import { type Shown, ShownContext, useSession, useShown } from "./state/use-query";
import { useVerdict } from "./state/use-verdict";
import type { Selection, Work } from "./state/work";
import { Picture } from "./views/picture";

/** What the verdict is about, or else the most influential row. Of several rows, the first has a record to show. */
function firstPick({ verdict, ranked }: Fitted): Selection {
  const selection = verdict?.others.find(({ kind }) => kind === verdict.cause)?.picks[0]?.selection;
  if (selection && !("rows" in selection)) return selection;
  return { rows: (selection?.rows ?? ranked.map(({ row }) => row)).slice(0, 1) };
}

function Layout({ picture, inspector }: { picture: ShownPicture | null; inspector: VNode }) {
  const { work } = useShown();
  const { opener } = useSession();
  const verdict = useVerdict();
  return (
    <div class={`results ${work.selection ? "has-pick" : ""}`} aria-busy={!work.isCurrent || !!opener.name}>
      <div id="stage" class="stage" data-outcome={verdict?.outcome}>
        <VerdictHead verdict={verdict} />
        <div class="lead">
          <Picture picture={picture ?? verdict?.opening.picture ?? null} />
          {verdict && <NextStep verdict={verdict} />}
        </div>
        <Ranked verdict={verdict} />
      </div>
      {inspector}
      <div class="results-rest">
        <Ledger />
        <Decisions />
        <Panels verdict={verdict} />
      </div>
      <Announcement text={verdict?.opening.headline ?? ""} />
    </div>
  );
}

export function Results({ work, shown }: { work: Work; shown: NonNullable<Work["shown"]> }) {
  const [isSheetOpen, setSheetOpen] = useState(false);
  const [timesAsked, setTimesAsked] = useState(0);
  const [picture, setPicture] = useState<ShownPicture | null>(null);
  useLayoutEffect(() => setPicture(null), [shown.analysis]);
  const context: Shown = {
    work,
    ...shown,
    picked: work.selection ?? firstPick(shown.results),
    pick(selection, { isToDecide } = {}) {
      work.select(selection);
      setSheetOpen(true);
      if (isToDecide) setTimesAsked(timesAsked + 1);
    },
    showPicture(next) {
      setPicture(next);
      reveal("stage");
    },
  };
  const inspector = <Inspector isOpen={isSheetOpen} onToggle={setSheetOpen} timesAsked={timesAsked} />;
  return (
    <ShownContext.Provider value={context}>
      <Unexported />
      <Layout picture={picture} inspector={inspector} />
    </ShownContext.Provider>
  );
}
