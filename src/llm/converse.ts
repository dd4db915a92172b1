import { z } from "zod";
import { BadReply } from "./failure.ts";
import { withoutReasoning } from "./reply.ts";
import type { Transport } from "./transport.ts";
import { addTokens } from "./usage.ts";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ChatRequest<Value> {
  messages: readonly ChatMessage[];
  /** Gets the reply without its reasoning, never empty. Returns plain JSON data, or throws a `BadReply`. */
  parse: (reply: string) => Value;
  /** Fields such as `temperature`, `max_tokens` and `response_format`. The endpoint's own win. */
  parameters?: Record<string, unknown>;
  /** Default: true. */
  cache?: boolean;
  /** Part of the cache key, and not sent: it tells apart repeats of one prompt that should each be sampled. */
  variant?: string | number;
  /** It repeats part of a call that failed, so its own failure is no sign that the server is down. */
  isFallback?: boolean;
  /** A reply cut short is still of use, and a retry repeats the messages unchanged. */
  freeText?: boolean;
}

export const TOKEN_COUNTS = z
  .object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() })
  .nullish();

/** Mistral's reasoning models, among others, send a list of parts. */
const PARTS = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((list) => list.map((part) => (part.type === "text" ? part.text : "")).join(""));

const COMPLETION = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({ content: z.union([z.string(), PARTS]).nullish(), refusal: z.string().nullish() }),
        finish_reason: z.string().nullish(),
      }),
    )
    .min(1),
  usage: TOKEN_COUNTS,
});

const MOST_REPLIES = 3;
const TOKEN_LIMITS = ["max_tokens", "max_completion_tokens"];
/** A reasoning model can spend thousands of tokens before its first word. */
const LEAST_RAISED_LIMIT = 4096;

/** Asks until a reply parses. Throws a `CallFailure` once that looks hopeless. */
export async function converse<Value>(transport: Transport, request: ChatRequest<Value>): Promise<Value> {
  const fields: Record<string, unknown> = { ...request.parameters, messages: request.messages };
  for (let replies = 1; ; replies++) {
    const { choices, usage } = await transport.post("chat/completions", fields, COMPLETION);
    addTokens(transport.usage, usage?.prompt_tokens, usage?.completion_tokens);
    const [{ message, finish_reason: finish }] = choices;
    const reply = withoutReasoning(message.content ?? "");
    try {
      if (message.refusal || finish === "content_filter") throw new BadReply("the model refused");
      if (finish === "length") {
        // JSON in an unfinished reply may be a draft from the model's reasoning.
        if (!reply || !request.freeText) throw new BadReply("the token limit cut the reply off");
        transport.usage.cutShort++;
      }
      if (!reply) throw new BadReply("the reply was empty");
      return request.parse(reply);
    } catch (error) {
      if (!(error instanceof BadReply) || replies === MOST_REPLIES) throw error;
      if (finish === "length") raiseTokenLimit(fields);
      else if (!request.freeText) fields.messages = withCorrection(request.messages, error.message);
    }
  }
}

function raiseTokenLimit(fields: Record<string, unknown>): void {
  const name = TOKEN_LIMITS.find((limit) => limit in fields) ?? TOKEN_LIMITS[0];
  fields[name] = Math.max(LEAST_RAISED_LIMIT, 4 * Number(fields[name] ?? 0));
}

/** At temperature 0 the same question would get the same bad answer. */
function withCorrection(messages: readonly ChatMessage[], problem: string): ChatMessage[] {
  const last = messages.at(-1) as ChatMessage;
  const correction = `An earlier attempt could not be used: ${problem}. Answer in exactly the form asked for.`;
  return [...messages.slice(0, -1), { ...last, content: `${last.content}\n\n${correction}` }];
}
