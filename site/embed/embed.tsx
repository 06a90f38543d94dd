/** An embed, from its settings: waits for its data, then shows the chart or why there is none. */
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { EngineStatus } from "../engine/status";
import { EmbedFrame } from "../share/embedded";
import type { ChartState } from "../share/state";
import { useNearViewport } from "../ui/near-viewport";
import { LiveChart, type LiveChartProps } from "./live-chart";

export interface Source {
  /** Differs whenever the data may. */
  key: string;
  /** Whether loading starts Python, and so has to wait until the embed is near the viewport. */
  needsPython: boolean;
  /** Rejects with a message for the page's author. */
  load(): Promise<ChartState | VNode>;
}

type EmbedProps = { source: Source } & Omit<LiveChartProps, "state">;

const Problem = ({ text }: { text: string }) => (
  <p class="problem" role="alert">
    {text}
  </p>
);

function Waiting({ source, onNear }: { source: Source; onNear(): void }) {
  const place = useRef<HTMLDivElement>(null);
  useNearViewport(place, onNear);
  return (
    <div class="embed-waiting" ref={place}>
      {source.needsPython && <EngineStatus />}
    </div>
  );
}

function Loaded({ source, ...chart }: EmbedProps) {
  const [isDue, setDue] = useState(!source.needsPython);
  const [content, setContent] = useState<ChartState | VNode>();
  useEffect(() => {
    if (isDue) source.load().then(setContent, (error) => setContent(<Problem text={error.message} />));
  }, [isDue]);
  if (!content) return <Waiting source={source} onNear={() => setDue(true)} />;
  return "scene" in content ? <LiveChart state={content} {...chart} /> : content;
}

export function Embed(props: EmbedProps) {
  const { theme, problem } = props.look;
  return (
    <EmbedFrame theme={theme}>
      {problem && <Problem text={problem} />}
      <Loaded key={props.source.key} {...props} />
    </EmbedFrame>
  );
}
