import { PsifiError } from "../io/errors.ts";
import type { Fields } from "./fields.ts";
import type { LostConversation } from "./reading.ts";

/** What is wrong with a file or a record. It is plain data, so that it can cross to a worker thread. */
export interface ReadFault {
  /** `invalid` yields to `--skip-invalid`, and `stray` to being in a folder. `undecided` needs an option. */
  kind: "invalid" | "stray" | "undecided";
  cause: string;
  /** Absent or 0 where it is not known. */
  line?: number;
  /** The conversation that should have been here, with whatever fields its record still has. */
  loss?: { cause: LostConversation["cause"]; fields?: Fields };
}

/** Thrown by readers, which know the cause but not the file or what to do about it. */
export class FaultError extends Error {
  readonly fault: ReadFault;

  constructor(fault: ReadFault) {
    super(fault.cause);
    this.fault = fault;
  }
}

export function invalidRecord(cause: string, line?: number): FaultError {
  return new FaultError({ kind: "invalid", cause, line });
}

export function strayFile(cause: string, loss?: ReadFault["loss"]): FaultError {
  return new FaultError({ kind: "stray", cause, loss });
}

export function needsOption(cause: string, line?: number): FaultError {
  return new FaultError({ kind: "undecided", cause, line });
}

/** The fault behind a caught error, placed at `line` unless it knows better. Any other error is thrown on. */
export function faultOf(error: unknown, line?: number): ReadFault {
  if (!(error instanceof FaultError)) throw error;
  return { ...error.fault, line: error.fault.line || line };
}

export function locatedFault(path: string, { cause, line }: ReadFault): string {
  return `${path === "-" ? "standard input" : path}${line ? `:${line}` : ""}: ${cause}`;
}

export function faultRefusal(path: string, fault: ReadFault): PsifiError {
  return new PsifiError(locatedFault(path, fault));
}

/** A short stretch of a user's text for a message, with control characters escaped. */
export function quotedText(text: string, most = 60): string {
  return JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);
}

export function briefMessageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n")[0].slice(0, 120);
}
