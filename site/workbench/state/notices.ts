import { explained, type Mistake } from "../../engine/replies";
import { Observable } from "../../state/observable";

export interface Remedy {
  label: string;
  run(): void;
}

export interface Notice {
  text: string;
  mistake?: Mistake;
  /** What it means for the work on show. */
  consequence?: string;
  isProblem?: boolean;
  remedies?: Remedy[];
  onDismiss?(): void;
}

/** A newer notice replaces an older one of its topic. */
export type Topic = "opening" | "file" | "model" | "storage" | "tabs";

export class Notices extends Observable {
  readonly all = new Map<Topic, Notice>();

  post(topic: Topic, notice: Notice): void {
    this.all.set(topic, notice);
    this.changed();
  }

  postError(topic: Topic, error: Error, consequence?: string): void {
    this.post(topic, { ...explained(error), consequence, isProblem: true });
  }

  clear(...topics: Topic[]): void {
    if (topics.filter((topic) => this.all.delete(topic)).length) this.changed();
  }
}

export const counted = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
