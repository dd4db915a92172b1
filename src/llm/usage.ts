import { counted } from "../io/wording.ts";

/** What a client has done so far. */
export interface LlmUsage {
  /** Requests sent, retries included. */
  requests: number;
  /** Calls answered from the cache. */
  cached: number;
  /** Calls given up. */
  failed: number;
  /** As the server counted them; null if it answered without saying. */
  inputTokens: number | null;
  outputTokens: number | null;
  /** Free-text replies that were kept although the token limit cut them short. */
  cutShort: number;
  /** Request fields that the server rejected, and that were left out from then on. */
  droppedParameters: string[];
}

/** What a run would send, for `--dry-run`. */
export interface LlmPlan {
  model: string;
  host: string;
  /** Calls still needed, without retries. */
  calls: number;
  /** Calls that the cache already answers. */
  cached: number;
  /** An estimate for the calls still needed. */
  inputTokens: number;
}

const CHARACTERS_PER_TOKEN = 4;

export function noUsage(): LlmUsage {
  return { requests: 0, cached: 0, failed: 0, inputTokens: 0, outputTokens: 0, cutShort: 0, droppedParameters: [] };
}

export function addTokens(usage: LlmUsage, more: Tokens): void {
  const sum = sumOfTokens([{ input: usage.inputTokens, output: usage.outputTokens }, more]);
  usage.inputTokens = sum.input;
  usage.outputTokens = sum.output;
}

/** A rule of thumb for English, since every model has its own tokeniser. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

export function describeUsage({ requests, cached, inputTokens, outputTokens }: LlmUsage): string {
  const tokens =
    inputTokens === null || outputTokens === null
      ? "the server did not count tokens"
      : `${counted(inputTokens, "token")} in, ${outputTokens.toLocaleString("en-US")} out`;
  return `${counted(requests, "request")} sent, ${counted(cached, "call")} answered from the cache; ${tokens}`;
}

export function describePlan({ model, host, calls, cached, inputTokens }: LlmPlan): string {
  const needed = `${counted(calls, "call")} to ${model} at ${host}, with about ${counted(inputTokens, "input token")}`;
  return `Would make ${needed}. The cache already answers ${counted(cached, "call")}.`;
}

/** Null where they were not counted. */
export interface Tokens {
  input: number | null;
  output: number | null;
}

export function sumOfTokens(all: readonly Tokens[]): Tokens {
  const sum = (key: keyof Tokens): number | null =>
    all.some((tokens) => tokens[key] === null) ? null : all.reduce((total, tokens) => total + (tokens[key] ?? 0), 0);
  return { input: sum("input"), output: sum("output") };
}
