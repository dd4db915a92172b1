import { PsifiError } from "../io/errors.ts";
import { counted, listed } from "../io/wording.ts";

/** One call came to nothing, and the run goes on. The message is ours: it never quotes a transcript or a reply. */
export class CallFailure extends Error {}

/** The model answered, but not as asked. A `parse` function throws this to have the call repeated. */
export class BadReply extends CallFailure {}

/** The server found fault with the request, so sending it again would not help. */
export class BadRequest extends CallFailure {}

const REFUSALS = {
  filter: "a content filter refused it",
  window: "it did not fit the model's context window",
};

/** Why a server that works will not answer one prompt. */
export type PromptRefusal = keyof typeof REFUSALS;

export class RefusedPrompt extends BadRequest {
  readonly refusal: PromptRefusal;

  constructor(refusal: PromptRefusal) {
    super(REFUSALS[refusal]);
    this.refusal = refusal;
  }
}

export const RESUMABLE = "Finished work is kept: run the same command again to go on.";

const MOST_NAMED = 20;

/** The warning for the conversations that a content filter refused, if any. With `text` false, it only counts them. */
export function filterWarnings(conversations: readonly string[], { text }: { text?: boolean } = {}): string[] {
  if (conversations.length === 0) return [];
  const more = conversations.length - MOST_NAMED;
  const names = conversations.slice(0, MOST_NAMED).map((name) => JSON.stringify(name));
  if (more > 0) names.push(`${more} more`);
  return [
    `A content filter refused ${counted(conversations.length, "conversation")}` +
      `${text === false ? "" : `: ${listed(names)}`}. What was filtered is probably the riskiest part, so the rest ` +
      "may look better than the whole. Relax the provider's filter, or use another server.",
  ];
}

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
