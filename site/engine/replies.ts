/** What `dispatch` returns, as values and errors. */
import type { Errors } from "./generated";

/**
 * - `user`: a LeverlineError. Show its message.
 * - `bug`: any other exception.
 * - `cancelled`: `restart()` ended the call. Show nothing.
 * - `crashed`: Python ran out of memory or died, and is starting again.
 */
export type ErrorKind = "user" | "bug" | "cancelled" | "crashed";

export class EngineError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** The exception's class as `type`, and its attributes. Read them with `detailsOf`. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** The attributes of a Python error of exactly this class; null for any other error. */
export function detailsOf<Type extends keyof Errors>(error: unknown, type: Type): Errors[Type] | null {
  return error instanceof EngineError && error.details.type === type ? (error.details as Errors[Type]) : null;
}

/** The faulty part of a formula or a rule. */
export type Mistake = Errors["FormulaError"];

/** An error's message, apart from the mistake that a terminal shows by underlining. */
export function explained(error: Error): { text: string; mistake?: Mistake } {
  const mistake = detailsOf(error, "FormulaError");
  return mistake ? { text: mistake.problem, mistake } : { text: error.message };
}

export function isCancelled(error: unknown): boolean {
  return error instanceof EngineError && error.kind === "cancelled";
}

/** The value in a reply of `dispatch`. Throws the reply's error. */
export function readReply(json: string, file?: Blob): unknown {
  const { value, error }: { value?: unknown; error?: EngineError } = JSON.parse(json);
  if (error) throw new EngineError(error.kind, error.message, error.details);
  return file ?? value;
}
