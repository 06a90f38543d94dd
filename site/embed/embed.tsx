/** An embed, from its settings: waits for its data, then shows the chart or why there is none. */
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ChartState } from "../chart/state";
import { EngineStatus, useEngineStatus } from "../engine/status";
import { DownloadError } from "../network/transfer";
import { EmbedFrame } from "../share/embedded";
import { useNearViewport } from "../ui/near-viewport";
import { Problem } from "../ui/problem";
import { LiveChart, type LiveChartProps } from "./live-chart";
import "./embed.css";

export interface EmbedSource {
  /** The embed loads again when this changes. */
  key: string;
  /** Whether loading starts Python, and so has to wait until the embed is near the viewport. */
  needsPython: boolean;
  /** Rejects with a message for the page's author. */
  load(cache?: RequestCache): Promise<ChartState | VNode>;
}

type EmbedProps = { source: EmbedSource } & Omit<LiveChartProps, "state">;

function Waiting({ onNear }: { onNear(): void }) {
  const place = useRef<HTMLDivElement>(null);
  const { phase } = useEngineStatus();
  useNearViewport(place, onNear);
  return (
    <div class="embed-waiting" ref={place}>
      {phase === "loading" || phase === "failed" ? <EngineStatus /> : <p class="note">Loading the chart…</p>}
    </div>
  );
}

function Loaded({ source, ...chart }: EmbedProps) {
  const [isDue, setDue] = useState(!source.needsPython);
  const [content, setContent] = useState<ChartState | VNode>();
  function load(cache?: RequestCache): void {
    setContent(undefined);
    source.load(cache).then(setContent, (error) => {
      setContent(
        <Problem error={error}>
          {error instanceof DownloadError && (
            <button type="button" onClick={() => load("reload")}>
              Retry
            </button>
          )}
        </Problem>,
      );
    });
  }
  useEffect(() => {
    if (isDue) load();
  }, [isDue]);
  if (!content) return <Waiting onNear={() => setDue(true)} />;
  return "scene" in content ? <LiveChart state={content} {...chart} /> : content;
}

export function Embed(props: EmbedProps) {
  const { theme, problem } = props.look;
  return (
    <EmbedFrame theme={theme}>
      {problem && <Problem error={new Error(problem)} />}
      <Loaded key={props.source.key} {...props} />
    </EmbedFrame>
  );
}
