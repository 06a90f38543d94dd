/** What the page has to say about itself: notices and progress. */
import { useEffect, useRef } from "preact/hooks";
import { useEngineStatus } from "../../engine/status";
import { useObserved } from "../../state/use-observed";
import { MarkedMistake } from "../../ui/problem";
import type { Notice, Topic } from "../state/notices";
import { useSession } from "../state/use-query";
import { ExportAnalysis } from "./exports";

function Posted({ topic, notice }: { topic: Topic; notice: Notice }) {
  const { notices, store, work } = useSession();
  // Phones close a tab without asking, so this warning stays for as long as it is true.
  const isAtRisk = topic === "storage" && store.hasUnstoredDecisions;
  const dismiss = () => {
    notice.onDismiss?.();
    notices.clear(topic);
  };
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (notice.isProblem) element.current?.scrollIntoView({ block: "nearest" });
  }, [notice.text]);
  return (
    <div
      ref={element}
      class={`notice ${notice.isProblem ? "is-problem" : ""}`}
      role={notice.isProblem ? "alert" : "status"}
    >
      <div>
        {notice.text}
        {notice.mistake && <MarkedMistake {...notice.mistake} />}
        {notice.consequence && <div>{notice.consequence}</div>}
      </div>
      <span class="row">
        {notice.remedies?.map(({ label, run }) => (
          <button key={label} type="button" class="small" onClick={run}>
            {label}
          </button>
        ))}
        {isAtRisk && work?.shown && <ExportAnalysis work={work} />}
        {!isAtRisk && (
          <button type="button" class="small quiet" onClick={dismiss}>
            Dismiss
          </button>
        )}
      </span>
    </div>
  );
}

export function Notices() {
  return (
    <div class="notices">
      {[...useObserved(useSession().notices).all].map(([topic, notice]) => (
        <Posted key={topic} topic={topic} notice={notice} />
      ))}
    </div>
  );
}

export function Activity() {
  const { python } = useSession();
  const { activity } = useObserved(python);
  const { phase } = useEngineStatus();
  if (!activity || phase !== "ready") return null;
  return (
    <div class="activity">
      <span role="status">{activity.message}…</span>
      <progress
        aria-label={activity.message}
        {...(activity.fraction === null ? {} : { value: activity.fraction })}
        key={activity.fraction === null}
      />
      <button type="button" class="small" onClick={() => python.cancel()}>
        Cancel
      </button>
    </div>
  );
}
