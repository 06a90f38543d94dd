/** What the page has to say about itself: notices, progress, and what it stores. */
import { useEffect, useRef, useState } from "preact/hooks";
import { useEngineStatus } from "../../engine/status";
import { Dialog } from "../../ui/dialog";
import { desk } from "../state/desk";
import { type Notice, notices, type Topic } from "../state/notices";
import { useObserved } from "../state/observable";
import { python } from "../state/python";
import { LARGEST_KEPT_MB } from "../state/storage";

function Posted({ topic, notice }: { topic: Topic; notice: Notice }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (notice.isProblem) element.current?.scrollIntoView({ block: "nearest" });
  }, [notice.text]);
  // A formula's mistake comes with two indented lines: the text, and carets under the fault.
  const [text, quoted, after] = notice.text.split(/\n( {2}.*\n +\^+)\n?/);
  return (
    <div
      ref={element}
      class={`notice ${notice.isProblem ? "is-problem" : ""}`}
      role={notice.isProblem ? "alert" : "status"}
    >
      <div>
        {text}
        {quoted && <pre>{quoted}</pre>}
        {after}
      </div>
      <span class="row">
        {notice.remedy && (
          <button type="button" class="small" onClick={notice.remedy.run}>
            {notice.remedy.label}
          </button>
        )}
        <button type="button" class="small quiet" onClick={() => notices.clear(topic)}>
          Dismiss
        </button>
      </span>
    </div>
  );
}

export function Notices() {
  return (
    <div class="notices">
      {[...useObserved(notices).all].map(([topic, notice]) => (
        <Posted key={topic} topic={topic} notice={notice} />
      ))}
    </div>
  );
}

export function Activity() {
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

function stored(): string {
  const keeper = desk.work?.shown ? desk.work.keeper : null;
  if (!keeper)
    return `This browser keeps your models and decisions, and your last few files of up to ${LARGEST_KEPT_MB} MB.`;
  if (keeper.trouble) return "This browser is not keeping your work.";
  return keeper.isFileKept
    ? "This browser keeps your model, your decisions and a copy of the file."
    : "This browser keeps your model and your decisions. After a reload it asks for the file again.";
}

export function Footer() {
  const [isAsking, setAsking] = useState(false);
  const erase = () => {
    setAsking(false);
    void desk.erase();
  };
  return (
    <footer class="stored">
      <p class="note">Nothing leaves this browser. {stored()}</p>
      <button type="button" class="small" onClick={() => setAsking(true)}>
        Erase stored work
      </button>
      {isAsking && (
        <Dialog title="Erase stored work?" onClose={() => setAsking(false)}>
          <p class="note">
            Every model, decision and copy of a file that the workbench keeps in this browser goes, and the
            open analysis is closed. Your own files and exports are untouched.
          </p>
          <div class="row">
            <button type="button" class="primary" onClick={erase}>
              Erase everything
            </button>
          </div>
        </Dialog>
      )}
    </footer>
  );
}
