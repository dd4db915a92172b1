import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
import { baseUrlOf, keyOf, keyVariableOf, type LlmOptions, modelOf } from "./endpoint.ts";
import { CallFailure, RESUMABLE } from "./failure.ts";
import { type LlmUsage, noUsage } from "./usage.ts";

export interface TransportOptions extends LlmOptions, Listener {
  /** Milliseconds before the first retry; each further one waits twice as long. */
  retryDelay?: number;
}

/** How one HTTP request ended. */
type Exchange<Body> =
  | { kind: "answered"; body: Body }
  | { kind: "rejected"; status: number; complaint: Complaint; retryAfter?: number }
  | { kind: "broken" | "unreachable"; reason: string };

interface Post<Body> {
  url: URL;
  key: string;
  fields: object;
  schema: z.ZodType<Body>;
  seconds: number;
  signal: AbortSignal;
}

type Rejection = Extract<Exchange<unknown>, { kind: "rejected" }>;

const MOST_TRIES = 5;
const MOST_TRIES_TO_CONNECT = 3;
const LONGEST_WAIT_SECONDS = 60;
const LOST_MIDWAY = new Set(["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"]);
const LONGEST_TIMER = 2 ** 31 - 1;

/** OpenAI nests its complaint under `error`; others use `message`, `detail` or a bare string. */
const COMPLAINT = z.union([
  z
    .object({ error: z.object({ message: z.string(), param: z.string().nullish(), code: z.unknown().optional() }) })
    .transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error })),
  z.object({ message: z.string() }),
  z.object({ detail: z.string() }).transform(({ detail }) => ({ message: detail })),
]);

interface Complaint {
  message: string;
  param?: string | null;
  code?: unknown;
}

/** The fields that a run can do without, and how servers name them in a complaint. */
const DROPPABLE = {
  response_format: /response[_ ]format|json[_ ](schema|object|mode)/i,
  temperature: /temperature/i,
  max_tokens: /max_tokens/i,
};

/** Gets a well-formed body from one server, through its passing faults, or stops the run. */
export class Transport {
  readonly model: string;
  readonly baseUrl: URL;
  readonly usage: LlmUsage = noUsage();
  readonly #options: TransportOptions;
  readonly #stopped = new AbortController();
  readonly #said = new Set<string>();
  #quietUntil = 0;

  constructor(options: TransportOptions) {
    this.model = modelOf(options);
    this.baseUrl = baseUrlOf(options);
    this.#options = options;
    setMaxListeners(0, this.#stopped.signal);
  }

  /** Ends every call, in flight or yet to come, with `reason`. */
  stop(reason: unknown): void {
    this.#stopped.abort(reason);
  }

  /** Throws a `CallFailure` if this call is lost, and a `PsifiError` if every call would be. */
  async post<Body>(path: string, wanted: Record<string, unknown>, schema: z.ZodType<Body>): Promise<Body> {
    const { signal } = this.#stopped;
    const { timeout: seconds = 120, retryDelay = 500 } = this.#options;
    const key = keyOf(this.#options);
    const url = new URL(this.baseUrl);
    url.pathname = `${url.pathname.replace(/\/$/, "")}/${path}`;

    for (let tries = 1; ; ) {
      await this.#wait(this.#quietUntil - Date.now());
      this.#sayOnce("host", `Sending transcript text to ${url.host}, for the model ${this.model}.`);
      const kept = Object.entries(wanted).filter(([name]) => !this.usage.droppedParameters.includes(name));
      const fields = { ...Object.fromEntries(kept), model: this.model };
      this.usage.requests++;
      const result = await exchange({ url, key, fields, schema, seconds, signal });
      if (result.kind === "answered") return result.body;
      if (result.kind === "unreachable" && tries >= MOST_TRIES_TO_CONNECT) {
        throw new PsifiError(`Cannot reach ${url.host} (${result.reason}). Is the server up, and the base URL right?`);
      }
      if (result.kind === "rejected") {
        if (this.#dropRejectedField(result, fields)) continue;
        this.#heed(result, quote(result.complaint, key));
      }
      if (tries >= MOST_TRIES)
        throw new CallFailure(result.kind === "rejected" ? `HTTP ${result.status}` : result.reason);
      if (result.kind !== "rejected" || result.retryAfter === undefined)
        await this.#wait(retryDelay * 2 ** (tries - 1));
      tries++;
    }
  }

  #dropRejectedField({ status, complaint }: Rejection, sent: object): boolean {
    if (status !== 400 && status !== 422) return false;
    const named = `${complaint.param ?? ""} ${complaint.message}`;
    const [name] = Object.entries(DROPPABLE).find(([field, pattern]) => field in sent && pattern.test(named)) ?? [];
    if (name && !this.usage.droppedParameters.includes(name)) this.usage.droppedParameters.push(name);
    return name !== undefined;
  }

  /** Returns only if the call is worth repeating. */
  #heed({ status, complaint, retryAfter = 0 }: Rejection, quoted: string): void {
    const answered = `${this.baseUrl.host} answered HTTP ${status}${quoted}.`;
    if (status === 401) throw new PsifiError(`${answered} Check the key in ${keyVariableOf(this.#options)}.`);
    if (status === 402 || complaint.code === "insufficient_quota") {
      throw new PsifiError(`${answered} The account needs credit. ${RESUMABLE}`);
    }
    if (status === 404 || status === 405 || status < 400) {
      const advice = `Check the model's name, "${this.model}", and the base URL, which usually ends in /v1.`;
      throw new PsifiError(`${answered} ${advice}`);
    }
    if (retryAfter > LONGEST_WAIT_SECONDS) {
      throw new PsifiError(
        `${answered} It asks for a wait of ${counted(Math.ceil(retryAfter), "second")}. ${RESUMABLE}`,
      );
    }
    this.#sayOnce(`HTTP ${status}`, answered);
    if (status < 500 && status !== 408 && status !== 429) throw new CallFailure(`HTTP ${status}`);
    this.#quietUntil = Math.max(this.#quietUntil, Date.now() + retryAfter * 1000);
  }

  async #wait(milliseconds: number): Promise<void> {
    const { signal } = this.#stopped;
    if (milliseconds > 0) await sleep(milliseconds, undefined, { signal }).catch(() => undefined);
    signal.throwIfAborted();
  }

  #sayOnce(topic: string, message: string): void {
    if (!this.#said.has(topic)) this.#options.onNotice?.(message);
    this.#said.add(topic);
  }
}

/** Servers echo the key that they turn down. */
function quote({ message }: Complaint, key: string): string {
  const safe = (key ? message.replaceAll(key, "[key]") : message).replace(/\s+/g, " ").trim();
  return safe && `: "${safe.slice(0, 300)}"`;
}

async function exchange<Body>({ url, key, fields, schema, seconds, signal }: Post<Body>): Promise<Exchange<Body>> {
  const call = new AbortController();
  const abort = (): void => call.abort();
  const timer = setTimeout(abort, Math.min(seconds * 1000, LONGEST_TIMER));
  signal.addEventListener("abort", abort);
  let response: Response | undefined;
  let text: string;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify(fields),
      // Following a redirect would send the transcripts to a host that the user was not told of.
      redirect: "manual",
      signal: call.signal,
    });
    text = await response.text();
  } catch (error) {
    signal.throwIfAborted();
    if (call.signal.aborted) return { kind: "broken", reason: `no whole reply within ${seconds} s` };
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (cause.code === "UND_ERR_HEADERS_TIMEOUT") return { kind: "broken", reason: "no reply within Node's 300 s" };
    if (response || LOST_MIDWAY.has(cause.code ?? "")) return { kind: "broken", reason: "the connection was lost" };
    return { kind: "unreachable", reason: cause.code ?? cause.message };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
  return interpret(response, text, schema);
}

function interpret<Body>(response: Response, text: string, schema: z.ZodType<Body>): Exchange<Body> {
  const json = jsonIn(text);
  const complaint: Complaint = COMPLAINT.safeParse(json).data ?? { message: /^\s*</.test(text) ? "" : text };
  let { status } = response;
  if (response.ok) {
    const parsed = schema.safeParse(json);
    if (parsed.success) return { kind: "answered", body: parsed.data };
    // OpenRouter reports a provider's error with status 200, and the true status inside.
    if (typeof complaint.code !== "number" || complaint.code < 400) {
      return {
        kind: "broken",
        reason: json === undefined ? "the server sent a page, not JSON" : "the server's JSON held no answer",
      };
    }
    status = complaint.code;
  }
  return { kind: "rejected", status, complaint, retryAfter: secondsToWait(response.headers.get("retry-after")) };
}

/** `Retry-After` is a number of seconds or a date. */
function secondsToWait(header: string | null): number | undefined {
  if (!header) return undefined;
  const seconds = Number.isNaN(Number(header)) ? (Date.parse(header) - Date.now()) / 1000 : Number(header);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
