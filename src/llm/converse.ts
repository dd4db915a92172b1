import * as z from "zod";
import { BadReply, CallFailure, RefusedPrompt } from "./failure.ts";
import { type RequestFields, tokenLimitIn, withTokenLimit } from "./parameters.ts";
import { withoutReasoning } from "./reply.ts";
import type { Transport } from "./transport.ts";
import { addTokens, type Tokens } from "./usage.ts";
import { CutPromptDetector, fillsWindow } from "./window.ts";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ChatRequest<Value> {
  messages: readonly ChatMessage[];
  /** Gets the reply without its reasoning, never empty. Returns plain JSON data, or throws a `BadReply`. */
  parse: (reply: string) => Value;
  /** Whether a value from the cache is one that `parse` could have returned. If not, the call is made again. */
  isValid?: (cached: unknown) => boolean;
  /** Fields such as `temperature`, `max_tokens` and `response_format`. The endpoint's own win. */
  parameters?: Record<string, unknown>;
  /** Default: true. */
  cache?: boolean;
  /** Part of the cache key, and not sent: it tells apart repeats of one prompt that should each be sampled. */
  variant?: string | number;
  /** Its failure is no sign that the server is down: it repeats part of a failed call, or the caller keeps count. */
  isFallback?: boolean;
  /** A reply that the token limit cut short is still of use, and a retry repeats the messages unchanged. */
  freeText?: boolean;
  /** Told what each reply to this request cost. */
  onTokens?: (tokens: Tokens) => void;
}

/** Mistral's reasoning models, among others, send a list of parts. */
const PARTS = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((list) => list.map((part) => (part.type === "text" ? part.text : "")).join(""));

const CHOICE = z
  .object({
    message: z.object({ content: z.union([z.string(), PARTS]).nullish(), refusal: z.string().nullish() }).nullish(),
    finish_reason: z.string().nullish(),
    error: z.unknown().optional(),
  })
  // Gemini answers a prompt that it blocks with a reason and no message.
  .refine(({ message, finish_reason: reason }) => message || reason);

const COMPLETION = z.object({
  choices: z.array(CHOICE).min(1),
  usage: z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
});

/** The finish reasons that servers are known to give. A reply with any other broke off midway. */
const ENDINGS = {
  done: /^(stop|stop_sequence|end_turn|eos|eos_token)$/i,
  limit: /^(length|max_tokens)$/i,
  window: /^(model_length|model_context_window_exceeded)$/i,
  filter: /^(content_filter|refusal|safety|prohibited_content|blocklist|recitation|spii)/i,
};

type Ending = keyof typeof ENDINGS | "broken";

interface Completion {
  reply: string;
  ending: Ending;
  isDeclined: boolean;
  tokens: Tokens;
}

const MOST_REPLIES = 3;
/** A reasoning model can spend thousands of tokens before its first word. */
const LEAST_RAISED_LIMIT = 4096;
/** For a request whose reply is not used. Some servers take no lower limit. */
const COUNTING_LIMIT = 16;

/** Gets from one model a reply that is whole, answers the whole prompt, and is in the form asked for. */
export class ChatAsker {
  readonly #transport: Transport;
  readonly #detector = new CutPromptDetector();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Asks until a reply parses. Throws a `CallFailure` once that looks hopeless. */
  async ask<Value>(request: ChatRequest<Value>): Promise<Value> {
    const { accepted, usage } = this.#transport;
    let { messages, parameters = {} } = request;
    for (let replies = 1; ; ) {
      const sent = accepted.fit(parameters);
      const { reply, ending, isDeclined, tokens } = await this.#completeWithRoom(messages, parameters);
      request.onTokens?.(tokens);
      if (ending === "filter" || ending === "window") throw new RefusedPrompt(ending);
      const recount = (padded: readonly ChatMessage[]): Promise<number | null> => this.#countTokens(padded, parameters);
      if (await this.#detector.wasCut(messages, tokens.input ?? 0, recount)) throw new RefusedPrompt("window");
      // Some servers' JSON mode can produce nothing else.
      if (sent.response_format && /^\{\s*\}$/.test(reply)) {
        accepted.loosenFormat(sent);
        continue;
      }
      try {
        if (isDeclined) throw new BadReply("the model refused");
        if (ending === "broken") throw new CallFailure("the reply broke off midway");
        if (ending === "limit") {
          // JSON in an unfinished reply may be a draft from the model's reasoning.
          if (!reply || !request.freeText) throw new BadReply("the token limit cut the reply off");
          usage.cutShort++;
        }
        if (!reply) throw new BadReply("the reply was empty");
        return request.parse(reply);
      } catch (error) {
        if (!(error instanceof CallFailure) || replies++ === MOST_REPLIES) throw error;
        if (ending === "limit") {
          parameters = withTokenLimit(parameters, Math.max(LEAST_RAISED_LIMIT, 4 * (tokenLimitIn(parameters) ?? 0)));
        } else if (ending === "done" && !request.freeText) messages = withCorrection(request.messages, error.message);
      }
    }
  }

  /** vLLM refuses unless the prompt and the longest allowed reply both fit. Given no limit, it uses what room is left. */
  #completeWithRoom(messages: readonly ChatMessage[], parameters: RequestFields): Promise<Completion> {
    return this.#complete(messages, parameters).catch((error) => {
      if (!isTooLong(error) || !tokenLimitIn(parameters)) throw error;
      return this.#complete(messages, withTokenLimit(parameters, null));
    });
  }

  async #complete(messages: readonly ChatMessage[], parameters: RequestFields): Promise<Completion> {
    const { choices, usage } = await this.#transport.post("chat/completions", { ...parameters, messages }, COMPLETION);
    const tokens = { input: usage?.prompt_tokens ?? null, output: usage?.completion_tokens ?? null };
    addTokens(this.#transport.usage, tokens);
    const [choice] = choices;
    const ending = endingOf(choice);
    const total = (tokens.input ?? 0) + (tokens.output ?? 0);
    // llama.cpp gives one reason for the token limit and for a full window.
    const isFull = ending === "limit" && tokens.output !== tokenLimitIn(parameters) && fillsWindow(total);
    return {
      reply: withoutReasoning(choice.message?.content ?? ""),
      ending: isFull ? "window" : ending,
      isDeclined: Boolean(choice.message?.refusal),
      tokens,
    };
  }

  /** Null if the server gives no count, or refuses the prompt as too long. */
  #countTokens(messages: readonly ChatMessage[], parameters: RequestFields): Promise<number | null> {
    return this.#complete(messages, withTokenLimit(parameters, COUNTING_LIMIT)).then(
      ({ tokens }) => tokens.input,
      (error) => (isTooLong(error) ? null : Promise.reject(error)),
    );
  }
}

/** A server that gives no finish reason at all, as simple wrappers do, has reported no fault. */
function endingOf({ finish_reason: reason, error }: z.output<typeof CHOICE>): Ending {
  const known = Object.entries(ENDINGS).find(([, pattern]) => pattern.test(reason || "stop"))?.[0] as Ending;
  return !known || (error && known === "done") ? "broken" : known;
}

function isTooLong(error: unknown): boolean {
  return error instanceof RefusedPrompt && error.refusal === "window";
}

/** At temperature 0 the same question would get the same bad answer. */
function withCorrection(messages: readonly ChatMessage[], problem: string): ChatMessage[] {
  const last = messages.at(-1) as ChatMessage;
  const correction = `An earlier attempt could not be used: ${problem}. Answer in exactly the form asked for.`;
  return [...messages.slice(0, -1), { ...last, content: `${last.content}\n\n${correction}` }];
}
