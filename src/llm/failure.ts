import { PsifiError } from "../io/errors.ts";

/** One call came to nothing, and the run goes on. The message is ours: it never quotes a transcript or a reply. */
export class CallFailure extends Error {}

/** The model answered, but not as asked. A `parse` function throws this to have the call repeated. */
export class BadReply extends CallFailure {}

export const RESUMABLE = "Finished work is kept: run the same command again to go on.";

const LEAST_STREAK = 16;
const STREAK_SHARE = 0.05;

/**
 * Tells a server that has stopped working from one that fails on a few inputs. A resumed run sends only what failed
 * before, so the streak that ends a run grows with the run.
 */
export class FailureStreak {
  #calls = 0;
  #length = 0;

  countCall(): void {
    this.#calls++;
  }

  end(): void {
    this.#length = 0;
  }

  /** The error that should stop the run, if it has come to that. */
  extend(host: string, reason: string): PsifiError | undefined {
    if (++this.#length < LEAST_STREAK || this.#length <= STREAK_SHARE * this.#calls) return undefined;
    return new PsifiError(`${this.#length} calls in a row to ${host} failed: ${reason}. ${RESUMABLE}`);
  }
}
