import * as z from "zod";
import { jsonIn } from "../io/json.ts";
import type { PromptRefusal } from "./failure.ts";

/** What a server said when it turned a request down, whichever provider's form it came in. */
export interface ServerComplaint {
  status: number;
  /** The server's own words, which may repeat the prompt or the key. */
  message: string;
  /** The request field that it blames. */
  param: string;
  /** Seconds that it asks us to wait. */
  wait?: number;
  cause?: PromptRefusal | "credit" | "daily-quota";
}

const words = z.string().catch("");

const FAULT = z.object({
  message: words,
  param: words,
  type: words,
  code: z.unknown().optional(),
  /** Gemini's wait and the quota that ran out. */
  details: z.array(z.looseObject({ retryDelay: words })).catch([]),
  /** OpenRouter's copy of the provider's answer. */
  metadata: z.looseObject({ raw: z.unknown().optional() }).optional().catch(undefined),
});

/** OpenAI nests its complaint under `error`; others use `message`, `detail` or a bare string. */
const ENVELOPE = z.union([
  z.object({ error: z.looseObject({}) }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error })),
  z.looseObject({ message: z.string() }),
  z.object({ detail: z.string() }).transform(({ detail }) => ({ message: detail })),
]);

/** As Azure, OpenAI, OpenRouter and Anthropic word it. */
const FILTERED =
  /content[_ ](filter|policy|management policy)|ResponsibleAIPolicy|(prompt|input) was flagged|flagged_input|PROHIBITED_CONTENT/i;
/** As OpenAI, vLLM, llama.cpp, Ollama, Anthropic and Gemini word it. "Request too large" is over a minute's tokens. */
const TOO_LONG =
  /context[_ ](length|size|window)|maximum model length|prompt is too long|input token count.{0,40}exceeds|request too large/i;

/** Undefined if the response reports no error. */
export function complaintIn({ status, ok, headers }: Response, body: string): ServerComplaint | undefined {
  const fault = faultIn(body);
  if (ok) {
    // OpenRouter reports a provider's error with status 200, and the true status inside.
    if (typeof fault.code !== "number" || fault.code < 400) return undefined;
    status = fault.code;
  }
  const raw = fault.metadata?.raw ?? "";
  const upstream = faultIn(typeof raw === "string" ? raw : JSON.stringify(raw));
  const details = [...fault.details, ...upstream.details];
  const message = [fault.message, upstream.message].filter(Boolean).join(": ");
  const retryDelay = details.find((detail) => detail.retryDelay)?.retryDelay.replace(/s$/, "");
  return {
    status,
    message,
    param: fault.param || upstream.param,
    wait: secondsIn(headers.get("retry-after") ?? retryDelay),
    cause: causeOf(status, JSON.stringify([message, fault.code, fault.type, fault.metadata, details])),
  };
}

function faultIn(body: string): z.output<typeof FAULT> {
  // Gemini wraps its error in a list.
  const [json] = [jsonIn(body)].flat();
  return FAULT.parse(ENVELOPE.safeParse(json).data ?? { message: /^\s*</.test(body) ? "" : body });
}

function causeOf(status: number, said: string): ServerComplaint["cause"] {
  if (status === 402 || said.includes('"insufficient_quota"')) return "credit";
  // Gemini asks for a wait of seconds even when the day's quota is spent, so only the quota's name tells.
  if (status === 429 && /per.?day/i.test(said)) return "daily-quota";
  if ([400, 403, 422].includes(status) && FILTERED.test(said)) return "filter";
  if ([400, 413, 422, 429].includes(status) && TOO_LONG.test(said)) return "window";
  return undefined;
}

/** A wait is given as a number of seconds or as a date. */
function secondsIn(wait: string | undefined): number | undefined {
  if (!wait) return undefined;
  const seconds = Number.isNaN(Number(wait)) ? (Date.parse(wait) - Date.now()) / 1000 : Number(wait);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
