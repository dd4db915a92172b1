import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { z } from "zod";
import { writeAtomically } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import { cacheFolder } from "../io/installation.ts";
import { listed } from "../io/wording.ts";
import { type ChatRequest, converse, TOKEN_COUNTS } from "./converse.ts";
import { BadReply, CallFailure, FailureStreak } from "./failure.ts";
import { Transport, type TransportOptions } from "./transport.ts";
import { addTokens, estimateTokens, type LlmPlan, type LlmUsage } from "./usage.ts";

/** `reason` is short and free of users' text, so that it can be counted and saved. */
export type Outcome<Value> = { ok: true; value: Value } | { ok: false; reason: string };

const TEXTS_PER_EMBEDDING_CALL = 64;
const CACHE_SCHEMA = 1;

const EMBEDDINGS = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
  usage: TOKEN_COUNTS,
});

/**
 * One model on one server. A call that is lost comes back as a failed `Outcome`.
 * A fault that would lose every call is thrown as a `PsifiError`, by this call and by all the others.
 */
export class LlmClient {
  readonly #options: TransportOptions;
  readonly #transport: Transport;
  readonly #queue: PQueue;
  readonly #streak = new FailureStreak();
  readonly #inFlight = new Map<string, Promise<Outcome<unknown>>>();

  constructor(options: TransportOptions) {
    this.#options = options;
    this.#transport = new Transport(options);
    this.#queue = new PQueue({ concurrency: options.concurrency ?? 8 });
  }

  get usage(): LlmUsage {
    return this.#transport.usage;
  }

  get warnings(): string[] {
    const { model, usage } = this.#transport;
    if (usage.droppedParameters.length === 0) return [];
    return [`The server rejected ${listed(usage.droppedParameters)} for ${model}, so its own defaults applied.`];
  }

  /** Asks for a reply and parses it. Only the parsed value is cached. */
  async chat<Value>(request: ChatRequest<Value>): Promise<Outcome<Value>> {
    if (!request.isFallback) this.#streak.countCall();
    const complete = this.#withParameters(request);
    if (request.cache === false) return this.#enqueue(() => converse(this.#transport, complete), request.isFallback);

    const path = this.#cachePath(request);
    const cached = readCacheEntry<Value>(path);
    if (cached !== undefined) {
      this.usage.cached++;
      return { ok: true, value: cached };
    }
    const call =
      this.#inFlight.get(path) ??
      this.#enqueue(async () => {
        const value = await converse(this.#transport, complete);
        await writeCacheEntry(path, value);
        return value;
      }, request.isFallback).finally(() => this.#inFlight.delete(path));
    this.#inFlight.set(path, call);
    return call as Promise<Outcome<Value>>;
  }

  /** Asks for free text. With `cache`, that text is written to the cache. */
  text(request: Omit<ChatRequest<string>, "parse"> & { cache: boolean }): Promise<Outcome<string>> {
    return this.chat({ ...request, parse: (reply) => reply, freeText: true });
  }

  /** One vector for each text, in order. Nothing is cached, since a vector gives away much of its text. */
  async embed(texts: readonly string[]): Promise<number[][]> {
    const calls: Promise<number[][]>[] = [];
    let done = 0;
    for (let start = 0; start < texts.length; start += TEXTS_PER_EMBEDDING_CALL) {
      const input = texts.slice(start, start + TEXTS_PER_EMBEDDING_CALL);
      const call = this.#embedBatch(input).then((vectors) => {
        done += input.length;
        this.#options.onProgress?.("Embedding", done, texts.length);
        return vectors;
      });
      calls.push(call);
    }
    return (await Promise.all(calls)).flat();
  }

  isCached(request: Omit<ChatRequest<unknown>, "parse">): boolean {
    return readCacheEntry(this.#cachePath(request)) !== undefined;
  }

  /** What these calls would cost, given the cache. Sends nothing, and needs no key. */
  plan(requests: Iterable<Omit<ChatRequest<unknown>, "parse">>): LlmPlan {
    const { model, baseUrl } = this.#transport;
    const plan = { model, host: baseUrl.host, calls: 0, cached: 0, inputTokens: 0 };
    const seen = new Set<string>();
    for (const request of requests) {
      if (request.cache !== false) {
        const path = this.#cachePath(request);
        const isCached = this.isCached(request);
        if (isCached) plan.cached++;
        if (isCached || seen.has(path)) continue;
        seen.add(path);
      }
      plan.calls++;
      for (const { content } of request.messages) plan.inputTokens += estimateTokens(content);
    }
    return plan;
  }

  /** Ends every call, in flight or yet to come, with `reason`: for a run that has failed elsewhere. */
  stop(reason: unknown): void {
    this.#transport.stop(reason);
  }

  async #embedBatch(input: string[]): Promise<number[][]> {
    const outcome = await this.#enqueue(async () => {
      const fields = { ...this.#options.parameters, input, encoding_format: "float" };
      const { data, usage } = await this.#transport.post("embeddings", fields, EMBEDDINGS);
      addTokens(this.usage, usage?.prompt_tokens, 0);
      if (data.length !== input.length) throw new CallFailure(`${data.length} vectors for ${input.length} texts`);
      return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
    });
    if (outcome.ok) return outcome.value;
    this.#abandon(new PsifiError(`Could not get embeddings from ${this.#transport.baseUrl.host}: ${outcome.reason}.`));
  }

  #abandon(error: unknown): never {
    this.stop(error);
    throw error;
  }

  #enqueue<Value>(call: () => Promise<Value>, isFallback = false): Promise<Outcome<Value>> {
    return this.#queue.add(async (): Promise<Outcome<Value>> => {
      try {
        const value = await call();
        this.#streak.end();
        return { ok: true, value };
      } catch (error) {
        if (!(error instanceof CallFailure)) this.#abandon(error);
        const blamesServer = !(error instanceof BadReply || isFallback);
        const fatal = blamesServer && this.#streak.extend(this.#transport.baseUrl.host, error.message);
        if (fatal) this.#abandon(fatal);
        this.usage.failed++;
        return { ok: false, reason: error.message };
      }
    });
  }

  #withParameters<Request extends Pick<ChatRequest<unknown>, "parameters">>(request: Request): Request {
    return { ...request, parameters: { ...request.parameters, ...this.#options.parameters } };
  }

  #cachePath(request: Omit<ChatRequest<unknown>, "parse">): string {
    const { messages, parameters, variant } = this.#withParameters(request);
    return cacheEntryPath([this.#transport.baseUrl.href, this.#transport.model, messages, parameters, variant]);
  }
}

/** One file a call, named by a hash, so that runs can share the cache and a kill spoils nothing. */
function cacheEntryPath(identity: unknown): string {
  const hash = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
  return join(cacheFolder(), "llm", hash.slice(0, 2), `${hash.slice(2)}.json`);
}

/** An entry that is missing, damaged or of another version is a miss, and the call is made again. */
function readCacheEntry<Value>(path: string): Value | undefined {
  try {
    const { schema, value } = JSON.parse(readFileSync(path, "utf8"));
    return schema === CACHE_SCHEMA ? value : undefined;
  } catch {
    return undefined;
  }
}

async function writeCacheEntry(path: string, value: unknown): Promise<void> {
  try {
    await writeAtomically(path, `${JSON.stringify({ schema: CACHE_SCHEMA, value })}\n`);
  } catch (error) {
    if (!(error instanceof PsifiError)) throw error;
    throw new PsifiError(`${error.message} Set PSIFI_CACHE to a folder that psifi may write to.`);
  }
}
