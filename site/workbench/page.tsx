/** The workbench: an invitation until a file is open, then its model and results. */
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { EngineStatus, useEngineStatus } from "../engine/status";
import { Dialog } from "../ui/dialog";
import { ActionLabels } from "./parts/decide";
import { FileBar, FormulaBar } from "./parts/model-bar";
import { Setup } from "./parts/setup";
import { Activity, Footer, Notices } from "./parts/status";
import { Sources } from "./parts/welcome";
import { Results } from "./results";
import type { Catalogue } from "./state/answers";
import { desk } from "./state/desk";
import { useObserved } from "./state/observable";
import { listSaved } from "./state/storage";

export function Page({ catalogue }: { catalogue: Catalogue }) {
  const { work, opening } = useObserved(desk);
  const { phase } = useEngineStatus();
  const [isChoosing, setChoosing] = useState(false);
  // The build knows nothing of this browser's storage, and the first render must match the build's.
  const [isLive, setLive] = useState(false);
  useEffect(() => setLive(true), []);
  useLayoutEffect(() => setChoosing(false), [opening, work]);
  const sources = () => (
    <Sources
      catalogue={catalogue}
      earlier={isLive ? listSaved().filter(({ id }) => id !== work?.keeper.id) : []}
    />
  );
  const isWorking = !!(work || opening);
  return (
    <ActionLabels.Provider value={catalogue.actions}>
      <main class="workbench">
        <input
          type="file"
          data-open
          multiple
          hidden
          aria-label="Data file or saved analysis"
          onChange={({ currentTarget: input }) => {
            desk.open([...(input.files ?? [])]);
            // Otherwise choosing the same file again would go unheard.
            input.value = "";
          }}
        />
        {isWorking ? (
          <>
            <FileBar onOpen={() => setChoosing(true)} />
            <FormulaBar />
          </>
        ) : (
          <div class="welcome">
            <h1>Find the rows that control your regression</h1>
            <p>
              Open your data, see which few rows decide the result, and leave a record of what you did about
              them.
            </p>
          </div>
        )}
        {isWorking && phase !== "ready" && <EngineStatus />}
        <Notices />
        {work && <Setup key={`setup ${work.serial}`} work={work} />}
        {work?.shown && <Results key={work.serial} work={work} shown={work.shown} />}
        {!isWorking && sources()}
        {!isWorking && <EngineStatus />}
        {isChoosing && (
          <Dialog title="Open" onClose={() => setChoosing(false)}>
            {sources()}
          </Dialog>
        )}
        <Activity />
      </main>
      <Footer />
    </ActionLabels.Provider>
  );
}
