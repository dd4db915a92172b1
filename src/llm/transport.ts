import { setMaxListeners } from "node:events";
import type { z } from "zod";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
import { complaintIn, type ServerComplaint } from "./complaint.ts";
import { baseUrlOf, keyHeaderOf, keyVariableOf, type LlmOptions, modelOf, requestHeadersOf } from "./endpoint.ts";
import { BadRequest, CallFailure, RESUMABLE, RefusedPrompt } from "./failure.ts";
import { RequestPacer } from "./pacing.ts";
import { AcceptedParameters, type RequestFields } from "./parameters.ts";
import { fetchFault, proxyAwareFetch, proxyVariable } from "./proxy.ts";
import { type LlmUsage, noUsage } from "./usage.ts";

export interface TransportOptions extends LlmOptions, Listener {
  /** Milliseconds before the first retry; each further one waits twice as long. */
  retryDelay?: number;
  /** False keeps the server's own words out of every message, since they may repeat a transcript. */
  text?: boolean;
}

/** How one HTTP request ended. */
type Exchange<Body> =
  | { kind: "answered"; body: Body }
  | { kind: "rejected"; complaint: ServerComplaint; sent: RequestFields }
  | { kind: "broken" | "unreachable"; reason: string };

export const CALLS_AT_ONCE = 8;

const MOST_TRIES = 5;
const MOST_TRIES_TO_CONNECT = 3;
/** Twice what a limit by the minute can ask for. */
const LONGEST_WAIT_SECONDS = 120;
const LOST_MIDWAY = new Set(["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"]);
const LONGEST_TIMER = 2 ** 31 - 1;

/** Gets a well-formed body from one server, through its passing faults, or stops the run. */
export class Transport {
  readonly model: string;
  readonly baseUrl: URL;
  readonly accepted: AcceptedParameters = new AcceptedParameters();
  readonly usage: LlmUsage = { ...noUsage(), droppedParameters: this.accepted.dropped };
  readonly #options: TransportOptions;
  readonly #stopped = new AbortController();
  readonly #pacer: RequestPacer;
  readonly #said = new Set<string>();

  constructor(options: TransportOptions) {
    const { concurrency = CALLS_AT_ONCE, retryDelay = 500 } = options;
    this.model = modelOf(options);
    this.baseUrl = baseUrlOf(options);
    this.#options = options;
    this.#pacer = new RequestPacer(concurrency, retryDelay, this.#stopped.signal);
    setMaxListeners(0, this.#stopped.signal);
  }

  /** Ends every call, in flight or yet to come, with `reason`. */
  stop(reason: unknown): void {
    this.#stopped.abort(reason);
  }

  /** Throws a `CallFailure` if this call is lost, and a `PsifiError` if every call would be. */
  async post<Body>(path: string, wanted: RequestFields, schema: z.ZodType<Body>): Promise<Body> {
    const url = new URL(this.baseUrl);
    url.pathname = `${url.pathname.replace(/\/$/, "")}/${path}`;

    for (let tries = 0; ; ) {
      const result = await this.#pacer.inTurn(async (pause) => {
        const result = await this.#exchange(url, this.accepted.fit(wanted), schema);
        if (result.kind === "rejected") this.#heed(result.complaint, pause);
        return result;
      });
      if (result.kind === "answered") {
        this.#pacer.countAnswer();
        return result.body;
      }
      if (result.kind === "rejected") {
        const { complaint, sent } = result;
        // Neither a rate limit nor a field that can be sent otherwise counts as a failed try.
        if (complaint.status === 429 || this.accepted.learnFrom(complaint, sent)) continue;
        this.#sayOnce(`HTTP ${complaint.status}`, this.#describe(complaint));
        if (!isPassing(complaint.status)) throw new BadRequest(`HTTP ${complaint.status}`);
        if (++tries >= MOST_TRIES) throw new CallFailure(`HTTP ${complaint.status}`);
        if (complaint.wait !== undefined) continue;
      } else if (++tries >= MOST_TRIES_TO_CONNECT && result.kind === "unreachable") {
        const advice = `Is the server up, and the base URL right?${proxyNote()}`;
        throw new PsifiError(`Cannot reach ${url.host} (${result.reason}). ${advice}`);
      } else if (tries >= MOST_TRIES) throw new CallFailure(result.reason);
      await this.#pacer.backOff(tries);
    }
  }

  /** Throws if the complaint ends the run or refuses this prompt, and pauses the client if it asks for a wait. */
  #heed(complaint: ServerComplaint, pause: (seconds?: number) => void): void {
    const { status, cause, wait } = complaint;
    if (cause === "filter" || cause === "window") throw new RefusedPrompt(cause);
    const advice = this.#adviceToStop(complaint);
    if (advice) throw new PsifiError(`${this.#describe(complaint)} ${advice}`);
    if (status === 429) this.#sayOnce("pace", `${this.#describe(complaint)} Slowing down to its rate limit.`);
    if (status === 429 || (isPassing(status) && wait !== undefined)) pause(wait);
  }

  #adviceToStop({ status, cause, wait = 0 }: ServerComplaint): string | undefined {
    if (status === 401) return `Check the key in ${keyHeaderOf(this.#options) ?? keyVariableOf(this.#options)}.`;
    if (cause === "credit") return `The account needs credit. ${RESUMABLE}`;
    if (cause === "daily-quota") return `The quota for the day is spent. ${RESUMABLE}`;
    if (status === 404 || status === 405 || status < 400) {
      return `Check the model's name, "${this.model}", and the base URL, which usually ends in /v1.`;
    }
    if (wait > LONGEST_WAIT_SECONDS) return `It asks for a wait of ${counted(Math.ceil(wait), "second")}. ${RESUMABLE}`;
    if (status === 429 && this.#pacer.isStuck) return `Waiting has not helped. ${RESUMABLE}`;
    return undefined;
  }

  async #exchange<Body>(url: URL, sent: RequestFields, schema: z.ZodType<Body>): Promise<Exchange<Body>> {
    const { signal } = this.#stopped;
    const { timeout: seconds = 120 } = this.#options;
    const headers = requestHeadersOf(this.#options);
    const send = await proxyAwareFetch();
    signal.throwIfAborted();
    this.#sayOnce("host", `Sending transcript text to ${url.host}, for the model ${this.model}.${proxyNote()}`);
    this.usage.requests++;

    const call = new AbortController();
    const abort = (): void => call.abort();
    const timer = setTimeout(abort, Math.min(seconds * 1000, LONGEST_TIMER));
    signal.addEventListener("abort", abort);
    let response: Response | undefined;
    let text: string;
    try {
      response = await send(url, {
        method: "POST",
        headers,
        body: JSON.stringify({ ...sent, model: this.model }),
        // Following a redirect would send the transcripts to a host that the user was not told of.
        redirect: "manual",
        signal: call.signal,
      });
      text = await response.text();
    } catch (error) {
      signal.throwIfAborted();
      if (call.signal.aborted) return { kind: "broken", reason: `no whole reply within ${seconds} s` };
      const fault = fetchFault(error as Error);
      if (fault === "UND_ERR_HEADERS_TIMEOUT") return { kind: "broken", reason: "no reply within Node's 300 s" };
      if (response || LOST_MIDWAY.has(fault)) return { kind: "broken", reason: "the connection was lost" };
      return { kind: "unreachable", reason: fault };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }

    const json = jsonIn(text);
    const parsed = schema.safeParse(json);
    if (response.ok && parsed.success) return { kind: "answered", body: parsed.data };
    const complaint = complaintIn(response, text);
    if (complaint) return { kind: "rejected", complaint, sent };
    const reason = json === undefined ? "the server sent a page, not JSON" : "the server's JSON held no answer";
    return { kind: "broken", reason };
  }

  #describe({ status, message }: ServerComplaint): string {
    const { authorization = "", ...others } = requestHeadersOf(this.#options);
    // Servers echo the key that they turn down. Any header of the user's may hold one, unless it is too short.
    const own = Object.keys(this.#options.headers ?? {}).map((name) => others[name.toLowerCase()] ?? "");
    const secrets = [authorization.replace(/^\w+ /, ""), ...own.filter(({ length }) => length >= 8)].filter(Boolean);
    const words = secrets
      .reduce((text, secret) => text.replaceAll(secret, "[key]"), this.#options.text === false ? "" : message)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
    return `${this.baseUrl.host} answered HTTP ${status}${words && `: "${words.slice(0, 300)}"`}.`;
  }

  #sayOnce(topic: string, message: string): void {
    if (!this.#said.has(topic)) this.#options.onNotice?.(message);
    this.#said.add(topic);
  }
}

/** Whether the same request may well succeed later. */
function isPassing(status: number): boolean {
  return status >= 500 || status === 408;
}

function proxyNote(): string {
  const variable = proxyVariable();
  return variable ? ` ${variable} is set: add the host to NO_PROXY to keep it off the proxy.` : "";
}
