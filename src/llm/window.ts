import type { ChatMessage } from "./converse.ts";
import { estimateTokens } from "./usage.ts";

/** Windows are set in multiples of these. */
const WINDOW_STEPS = [1000, 1024];
/** A server may keep a few tokens of its window back, or add a few of its own. */
const MARGIN = 8;
/** No window is smaller, and some stand-in servers report a small constant. */
const SMALLEST_WINDOW = 500;

/** Words, numbers and runs of punctuation. Tokenisers split text at about these places first, and then split further. */
const PIECES = /[^\s\p{L}\p{N}]?[\p{L}']+|\p{N}+|[^\s\p{L}\p{N}]+/gu;

/**
 * Notices a server that cuts a prompt to fit its context window and answers as if it had not, as Ollama does.
 *
 * The only sign is the count of prompt tokens in the answer. Every model has its own tokeniser, so a count can raise a
 * doubt but not settle it. A doubtful prompt is therefore sent once more with padding in its oldest message: a server
 * that reads it all counts more tokens, and one that cuts counts exactly as many as before.
 */
export class CutPromptDetector {
  /** Counts at which this server is known to cut. */
  readonly #cutAt = new Set<number>();
  #largestCount = 0;

  /** `count` is the server's count for `messages`, and `countAgain` asks it for another. */
  async wasCut(
    messages: readonly ChatMessage[],
    count: number,
    countAgain: (messages: readonly ChatMessage[]) => Promise<number | null>,
  ): Promise<boolean> {
    if (count < SMALLEST_WINDOW) return false;
    this.#largestCount = Math.max(this.#largestCount, count);
    // From a dialogue, whole messages are dropped, which can leave the count a message short of the window.
    const turns = messages.filter(({ role }) => role !== "system");
    const slack = turns.length > 1 ? Math.max(...turns.map(({ content }) => estimateTokens(content))) : 0;
    const isAtWindow = windowsNear(count, slack).some((window) => window + MARGIN >= this.#largestCount);
    const pieces = messages.reduce((total, { content }) => total + (content.match(PIECES)?.length ?? 0), 0);
    if (!isAtWindow && count >= pieces) return false;
    if (slack === 0 && this.#cutAt.has(count)) return true;

    // Long enough to pass the window in doubt, so that one second count clears it for every later prompt.
    const padding = " and".repeat(slack + 8 * MARGIN);
    const recount = await countAgain(
      messages.map((message) => (message === turns[0] ? { ...message, content: message.content + padding } : message)),
    );
    this.#largestCount = Math.max(this.#largestCount, recount ?? 0);
    if (recount === count) this.#cutAt.add(count);
    return recount === count;
  }
}

/** Whether a prompt and its reply together come to what looks like a whole window. */
export function fillsWindow(tokens: number): boolean {
  return windowsNear(tokens, 0).length > 0;
}

/** The likely window sizes that `count` reaches, or falls short of by up to `slack`. */
function windowsNear(count: number, slack: number): number[] {
  return WINDOW_STEPS.map((step) => step * Math.ceil((count - MARGIN) / step)).filter(
    (window) => window > 0 && window <= count + slack + MARGIN,
  );
}
