import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import * as z from "zod";
import { writeAtomically } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import { cacheFolder } from "../io/installation.ts";
import { ChatAsker, type ChatRequest } from "./converse.ts";
import { BadReply, BadRequest, CallFailure, FailureStreak, type PromptRefusal, RefusedPrompt } from "./failure.ts";
import { CALLS_AT_ONCE, Transport, type TransportOptions } from "./transport.ts";
import { addTokens, estimateTokens, type LlmPlan, type LlmUsage } from "./usage.ts";

/**
 * `reason` is short and free of users' text, so that it can be counted and saved.
 * `refusal` is set if the server works but will not take this prompt, so that asking again would not help.
 */
export type Outcome<Value> = { ok: true; value: Value } | { ok: false; reason: string; refusal?: PromptRefusal };

/** As many as Text Embeddings Inference takes by default. */
const TEXTS_PER_EMBEDDING_CALL = 32;
const CACHE_SCHEMA = 1;

const EMBEDDINGS = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
  usage: z.object({ prompt_tokens: z.number().nullish() }).nullish(),
});

/**
 * One model on one server. A call that is lost comes back as a failed `Outcome`.
 * A fault that would lose every call is thrown as a `PsifiError`, by this call and by all the others.
 */
export class LlmClient {
  readonly #options: TransportOptions;
  readonly #transport: Transport;
  readonly #asker: ChatAsker;
  readonly #queue: PQueue;
  readonly #streak = new FailureStreak();
  readonly #inFlight = new Map<string, Promise<Outcome<unknown>>>();
  #textsPerCall = TEXTS_PER_EMBEDDING_CALL;
  #hasOverflowed = false;

  constructor(options: TransportOptions) {
    this.#options = options;
    this.#transport = new Transport(options);
    this.#asker = new ChatAsker(this.#transport);
    this.#queue = new PQueue({ concurrency: options.concurrency ?? CALLS_AT_ONCE });
  }

  get usage(): LlmUsage {
    return this.#transport.usage;
  }

  get warnings(): string[] {
    const { model, accepted } = this.#transport;
    const overflow =
      `Some prompts did not fit the context window of ${model}, and no answer to them was used. Raise the window ` +
      "where the server starts: OLLAMA_CONTEXT_LENGTH=32768 for Ollama, --ctx-size for llama.cpp, or " +
      "--max-model-len for vLLM. With a hosted model, choose one that takes longer prompts.";
    return [...accepted.warnings(model), ...(this.#hasOverflowed ? [overflow] : [])];
  }

  /** Asks for a reply and parses it. Only the parsed value is cached. */
  async chat<Value>(request: ChatRequest<Value>): Promise<Outcome<Value>> {
    if (!request.isFallback) this.#streak.countCall();
    const complete = this.#withParameters(request);
    if (request.cache === false) return this.#enqueue(() => this.#asker.ask(complete), request.isFallback);

    const path = this.#cachePath(request);
    const cached = readCacheEntry(path, request);
    if (cached !== undefined) {
      this.usage.cached++;
      return { ok: true, value: cached as Value };
    }
    const call =
      this.#inFlight.get(path) ??
      this.#enqueue(async () => {
        const value = await this.#asker.ask(complete);
        await writeCacheEntry(path, value);
        return value;
      }, request.isFallback).finally(() => this.#inFlight.delete(path));
    this.#inFlight.set(path, call);
    return call as Promise<Outcome<Value>>;
  }

  /** Asks for free text. With `cache`, that text is written to the cache. */
  text(request: Omit<ChatRequest<string>, "parse" | "isValid"> & { cache: boolean }): Promise<Outcome<string>> {
    const isValid = (cached: unknown): boolean => typeof cached === "string" && cached !== "";
    return this.chat({ ...request, parse: (reply) => reply, isValid, freeText: true });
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
    return readCacheEntry(this.#cachePath(request), request) !== undefined;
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

  async #embedBatch(texts: string[]): Promise<number[][]> {
    const outcome = await this.#enqueue(async () => {
      const vectors: number[][] = [];
      while (vectors.length < texts.length) {
        const input = texts.slice(vectors.length, vectors.length + this.#textsPerCall);
        try {
          vectors.push(...(await this.#vectorsFor(input)));
        } catch (error) {
          if (!(error instanceof BadRequest) || input.length === 1) throw error;
          // Servers word their limit on a batch in many ways, so any refusal is met with half as many texts.
          this.#textsPerCall = Math.min(this.#textsPerCall, Math.ceil(input.length / 2));
        }
      }
      return vectors;
    });
    if (outcome.ok) return outcome.value;
    this.#abandon(new PsifiError(`Could not get embeddings from ${this.#transport.baseUrl.host}: ${outcome.reason}.`));
  }

  async #vectorsFor(input: string[]): Promise<number[][]> {
    const fields = { ...this.#options.parameters, input, encoding_format: "float" };
    const { data, usage } = await this.#transport.post("embeddings", fields, EMBEDDINGS);
    addTokens(this.usage, { input: usage?.prompt_tokens ?? null, output: 0 });
    if (data.length !== input.length) throw new CallFailure(`${data.length} vectors for ${input.length} texts`);
    return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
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
        const refusal = error instanceof RefusedPrompt ? error.refusal : undefined;
        this.#hasOverflowed ||= refusal === "window";
        const blamesServer = !(error instanceof BadReply || refusal || isFallback);
        const fatal = blamesServer && this.#streak.extend(this.#transport.baseUrl.host, error.message);
        if (fatal) this.#abandon(fatal);
        this.usage.failed++;
        return { ok: false, reason: error.message, refusal };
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
function readCacheEntry(path: string, { isValid = () => true }: Pick<ChatRequest<unknown>, "isValid">): unknown {
  try {
    const { schema, value } = JSON.parse(readFileSync(path, "utf8"));
    return schema === CACHE_SCHEMA && isValid(value) ? value : undefined;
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
