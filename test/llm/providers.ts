// Stand-ins for real servers. Each wraps a script for `scriptedServer` in one habit that the provider is known for.
import { setTimeout as sleep } from "node:timers/promises";
import { completion, embeddings } from "./server.ts";

/** A prompt with this word in it trips the content filters below. */
export const FLAGGED = "FLAGGED";

const tokensIn = (messages) => Math.floor(messages.reduce((sum, { content }) => sum + content.length, 0) / 4);
const isFlagged = ({ body }) => JSON.stringify(body).includes(FLAGGED);
const refused = (error, status = 400, headers = {}) => ({ status, headers, body: { error } });

async function counting(tokens, answer) {
  const given = await answer;
  const { body } = typeof given === "string" ? completion(given) : given;
  return { body: { ...body, usage: { completion_tokens: 5, ...body.usage, prompt_tokens: tokens } } };
}

/** Reads every prompt whole, and counts four characters as a token. */
export const countingServer = (script) => (request) => counting(tokensIn(request.body.messages), script(request));

/** Drops the oldest messages until the prompt fits, cuts what is still too long to `cutTo` tokens, and answers 200. */
export const ollama =
  (script, window = 4096, cutTo = window) =>
  (request) => {
    const system = request.body.messages.filter(({ role }) => role === "system");
    const turns = request.body.messages.filter(({ role }) => role !== "system");
    while (turns.length > 1 && tokensIn([...system, ...turns]) > window) turns.shift();
    const tokens = tokensIn([...system, ...turns]);
    return counting(tokens > window ? cutTo : tokens, script(request));
  };

/** The prompt and `max_tokens` must fit together, and the complaint names neither field. */
export const vllm =
  (script, window = 8192) =>
  (request) => {
    const [input, output] = [tokensIn(request.body.messages), request.body.max_tokens ?? 0];
    if (input + output <= window) return counting(input, script(request));
    const message = `This model's maximum context length is ${window} tokens. However, you requested ${output} output tokens and your prompt contains at least ${input} input tokens.`;
    return refused({ message, type: "BadRequestError", param: "input_tokens", code: 400 });
  };

export const reasoningModel = (script) => (request) => {
  if ("max_tokens" in request.body) {
    const message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    return refused({ message, param: "max_tokens", code: "unsupported_parameter" });
  }
  if ((request.body.temperature ?? 1) === 1) return script(request);
  return refused({ message: "Unsupported value: 'temperature'.", param: "temperature", code: "unsupported_value" });
};

/** Anthropic takes no bounds in a schema and few unions. OpenRouter passes its words on in `metadata.raw`. */
export const openRouterClaude =
  (script, mostUnions = 16) =>
  (request) => {
    const format = JSON.stringify(request.body.response_format ?? {});
    const message = format.includes('"minimum"')
      ? "output_config.format.schema: For 'integer' type, properties maximum, minimum are not supported"
      : format.split('"anyOf"').length - 1 > mostUnions && "Schemas contains too many parameters with union types";
    if (!message) return script(request);
    const raw = JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } });
    return refused({ message: "Provider returned error", code: 400, metadata: { raw, provider_name: "Anthropic" } });
  };

export const emptyJsonMode = (script) => (request) => (request.body.response_format ? "{ }" : script(request));

const filter = (answer) => (script) => (request) => (isFlagged(request) ? answer : script(request));

export const azureFilter = filter(
  refused({ message: "The response was filtered", type: null, param: "prompt", code: "content_filter", status: 400 }),
);
export const geminiFilter = filter({
  body: { choices: [{ index: 0, finish_reason: "content_filter: PROHIBITED_CONTENT" }] },
});
export const openAiFilter = filter(
  refused({ message: "Invalid prompt: your prompt was flagged.", param: null, code: "invalid_prompt" }),
);
export const openRouterFilter = filter(
  refused({ message: "Moderated.", code: 403, metadata: { reasons: ["self-harm"], flagged_input: FLAGGED } }, 403),
);

/** The wait is in the body, inside a list, and is short even when the quota is the day's. */
export const geminiQuotaError = (period, seconds) => {
  const details = [
    { violations: [{ quotaId: `GenerateRequests${period}PerProjectPerModel` }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${seconds}s` },
  ];
  return { status: 429, body: [{ error: { code: 429, message: "Quota exceeded.", details } }] };
};

/** So many requests in any minute. The wait that it names is rounded down, so it is a little too short. */
export function geminiRateLimit(script, perMinute = 15) {
  const times = [];
  return (request) => {
    const wait = (times.at(-perMinute) ?? -Infinity) + 60_000 - Date.now();
    if (wait > 0) return geminiQuotaError("PerMinute", Math.floor(wait / 1000));
    times.push(Date.now());
    return script(request);
  };
}

/** Tokens by the minute, refilled evenly. A request costs the larger of its prompt and its `max_tokens`. */
export function tokenBucket(script, perMinute = 30_000) {
  let [left, at] = [perMinute, Date.now()];
  return (request) => {
    const cost = Math.max(request.body.max_tokens ?? 0, tokensIn(request.body.messages));
    [left, at] = [Math.min(perMinute, left + ((Date.now() - at) * perMinute) / 60_000), Date.now()];
    const headers = { "retry-after": String(Math.ceil(((cost - left) * 60) / perMinute)) };
    if (cost > left) return refused({ message: "Rate limit reached.", code: "rate_limit_exceeded" }, 429, headers);
    left -= cost;
    return script(request);
  };
}

export const slow = (seconds, answer) => () => sleep(seconds * 1000).then(() => answer);

/** Text Embeddings Inference, giving each text `vectorOf` it. */
export const embeddingServer =
  (vectorOf, most = 32) =>
  ({ body: { input } }) =>
    input.length > most
      ? { status: 413, body: { message: `batch size ${input.length} > maximum allowed batch size ${most}`, code: 413 } }
      : embeddings(input.map(vectorOf));
