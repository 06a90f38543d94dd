/** What all the lesson's figures share: controls above, numbers and a sentence after the plots, then tools. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { FigureTools } from "../../../chart/figure-tools";
import type { ChartModel } from "../../../chart/model";
import { statement, Value } from "../../../chart/readouts";
import { GuessTools, Tool } from "../../../chart/tools";
import { EngineStatus } from "../../../engine/status";
import { Announcement } from "../../../ui/announcement";
import type { Live } from "./answer";
// Reached from every figure, the shared parts stay in one file instead of being cut into many small ones.
import "../../../chart/scatter";
import "../../../chart/chart.css";
import "./frame.css";

export interface FrameProps {
  id: string;
  /** "single" puts the numbers beside its one plot, where there is room. */
  layout: "single" | "pair" | "trio";
  answer: Live;
  /** The answer's numbers to show: name, title and tone. */
  stats: [string, string, string?][];
  credit: string;
  model?: ChartModel;
  controls?: ComponentChildren;
  /** Shown after the numbers. */
  working?: ComponentChildren;
  actions?: ComponentChildren;
  onReset?(): void;
  /** The plots. */
  children: ComponentChildren;
}

export function Shown({ name, number }: { name: string; number?: Live["numbers"][string] }) {
  return number ? <Value name={name} readout={number} /> : <span>–</span>;
}

/** Hidden lines keep their numbers to themselves. */
export const unlessHidden = <T extends Live>(model: ChartModel | undefined, answer: T): T =>
  model?.areLinesHidden ? { ...answer, numbers: {} } : answer;

export function Frame({
  id,
  layout,
  stats,
  credit,
  model,
  controls,
  working,
  actions,
  ...props
}: FrameProps) {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => model?.wake(), [model]);
  const answer = unlessHidden(model, props.answer);
  const isGuessing = model && (model.areLinesHidden || model.analysis?.guess);
  const sentence = isGuessing ? statement(model).join(" ") : answer.sentence;
  const spoken = stats.flatMap(([name, title]) => {
    const text = answer.numbers[name]?.text;
    return text ? [`${title} ${text}.`] : [];
  });
  function reset() {
    model?.reset();
    props.onReset?.();
  }
  return (
    <div
      class="lesson-figure"
      ref={root}
      data-settled={answer.isSettled !== false && model?.isSettled !== false}
      data-preview={model?.isPreview || undefined}
    >
      {controls && <div class="figure-controls">{controls}</div>}
      <div class={`figure-body ${layout}`}>
        <div class="figure-plots">{props.children}</div>
        <div class="figure-panel">
          {stats.length > 0 && (
            <dl class="stats">
              {stats.map(([name, title, tone]) => (
                <div key={name} class={tone && `tone-${tone}`}>
                  <dt>{title}</dt>
                  <dd>
                    <Shown name={name} number={answer.numbers[name]} />
                  </dd>
                </div>
              ))}
            </dl>
          )}
          {working}
          <div class="figure-sentence">{answer.isWaiting && !isGuessing ? <EngineStatus /> : sentence}</div>
          <Announcement text={[sentence, ...spoken].join(" ")} />
        </div>
      </div>
      <div class="figure-foot">
        <p class="note">{credit}</p>
        <div class="figure-tools">
          <Tool onClick={reset}>Reset</Tool>
          {model && <GuessTools model={model} />}
          <FigureTools figure={root} fileName={`leverline-${id}`} />
          {actions}
        </div>
      </div>
    </div>
  );
}
