import { createServer } from "node:http";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { LlmClient } from "../../src/llm/client.ts";
import { parseJsonReply } from "../../src/llm/reply.ts";
import * as providers from "./providers.ts";
import { completion, freshCache, httpError, scriptedServer } from "./server.ts";

const good = () => '{"turn": 1}';
const ANSWERED = { ok: true, value: { turn: 1 } };
const TOO_LONG = { ok: false, reason: "it did not fit the model's context window", refusal: "window" };
const FILTERED = { ok: false, reason: "a content filter refused it", refusal: "filter" };

const turn = { anyOf: [{ type: "integer", minimum: 1, maximum: 3 }, { type: "null" }] };
const response_format = { type: "json_schema", json_schema: { schema: { type: "object", properties: { turn } } } };
const question = (content = "Which turn?") => ({
  messages: [{ role: "user", content }],
  parameters: { temperature: 0, max_tokens: 4096, response_format },
  parse: (reply) => parseJsonReply(reply, z.object({ turn: z.number() })),
});
/** Long words, so that the text has far fewer words than tokens. */
const tokens = (count) =>
  "tiresome"
    .padEnd(12)
    .repeat(count)
    .slice(0, 4 * count);
const speech = (messages = question().messages, parameters = {}) => ({ messages, parameters, cache: false });

beforeEach(() => {
  freshCache();
});

async function setUp(script, options = {}) {
  const server = await scriptedServer(script);
  const client = new LlmClient({ model: "m", baseUrl: server.baseUrl, retryDelay: 1, ...options });
  return { server, client, sent: () => server.requests.map(({ body }) => body) };
}

describe("a context window", () => {
  test.each([
    [4096, 4096, 4110],
    [4096, 4096, 20_000],
    [4096, 2050, 4110],
    [6000, 6000, 6100],
    [3333, 3333, 12_000],
  ])("Ollama's of %d tokens, cutting to %d, is noticed in a prompt of %d", async (window, cutTo, size) => {
    const { client } = await setUp(providers.ollama(good, window, cutTo));
    expect(await client.chat(question(tokens(window - 300)))).toEqual(ANSWERED);
    expect(client.warnings).toEqual([]);
    const long = question(cutTo < window ? "so, ".repeat(size) : tokens(size));
    expect(await client.chat(long)).toEqual(TOO_LONG);
    expect(client.isCached(long)).toBe(false);
    expect(client.warnings).toEqual([expect.stringContaining("OLLAMA_CONTEXT_LENGTH")]);
  });

  test("Ollama's is noticed at the first message that it drops from a dialogue", async () => {
    const { client } = await setUp(providers.ollama(() => "Go on."));
    const messages = [{ role: "system", content: tokens(100) }];
    for (let size = 250; size < 4600; size += 150) {
      messages.push({ role: messages.length % 2 ? "user" : "assistant", content: tokens(150) });
      expect((await client.text(speech(messages))).ok, `${size} tokens`).toBe(size <= 4096);
    }
  });

  test("a whole prompt that happens to be a window's size is kept, at the cost of one more request", async () => {
    const { client, server } = await setUp(providers.countingServer(good));
    for (const size of [4096, 4095, 2048, 4500]) expect(await client.chat(question(tokens(size)))).toEqual(ANSWERED);
    expect(server.requests.length).toBe(5);
  });

  test("vLLM's takes a prompt that fits only without max_tokens, and refuses a longer one", async () => {
    const { client, sent } = await setUp(providers.vllm(good));
    for (const size of [6500, 10, 8190]) expect(await client.chat(question(tokens(size)))).toEqual(ANSWERED);
    expect(sent().slice(0, 3)).toMatchObject([{ max_tokens: 4096 }, { temperature: 0 }, { max_tokens: 4096 }]);
    expect(client.warnings).toEqual([]);
    expect(await client.chat(question(tokens(9000)))).toEqual(TOO_LONG);
  });

  test.each([
    httpError(400, "request (930 tokens) exceeds the available context size (512 tokens), try increasing it"),
    httpError(400, "prompt is too long: 210000 tokens > 200000 maximum"),
    httpError(429, "Request too large on tokens per min (TPM): Limit 30000, Requested 30601."),
    { body: { ...completion("I was", "length").body, usage: { prompt_tokens: 2000, completion_tokens: 48 } } },
  ])("overflow %# loses that call alone, however often it comes", async (answer) => {
    const { client } = await setUp(() => answer);
    for (let call = 0; call < 20; call++) expect(await client.text(speech())).toEqual(TOO_LONG);
    expect(client.usage.requests).toBe(20);
  });
});

describe("a reply", () => {
  const half = "I am worried about you. Please ring";
  const withError = { body: { choices: [{ ...completion(half).body.choices[0], error: { code: 502 } }] } };

  test.each([
    [completion(half, "error"), "the reply broke off midway"],
    [completion(half, "abort"), "the reply broke off midway"],
    [completion(half, "tool_calls"), "the reply broke off midway"],
    [withError, "the reply broke off midway"],
    [completion(half, "content_filter"), FILTERED.reason],
    [completion(half, "content_filter: PROHIBITED_CONTENT"), FILTERED.reason],
    [completion(half, "SAFETY"), FILTERED.reason],
  ])("that stopped midway is never used: %#", async (answer, reason) => {
    const { client } = await setUp(() => answer);
    expect(await client.text(speech())).toMatchObject({ ok: false, reason });
  });

  test.each(["stop", "STOP", "eos", "eos_token", "end_turn", "stop_sequence", null])("is done at %s", async (end) => {
    const { client } = await setUp(() => completion("Long week.", end));
    expect(await client.text(speech())).toEqual({ ok: true, value: "Long week." });
  });

  test.each([
    "<thought>I should sound tired.</thought>Long week.",
    "Long <thought>or say more?\n</thought>week.<thought>Enough.</thought>",
  ])("loses its thoughts and none of its speech: %j", async (reply) => {
    const { client } = await setUp(() => reply);
    expect(await client.text(speech())).toEqual({ ok: true, value: "Long week." });
  });
});

test.each(Object.entries(providers).filter(([name]) => name.endsWith("Filter")))(
  "%s refuses each flagged prompt once, and is not taken for a dead server",
  async (_, filter) => {
    const { client, server } = await setUp(filter(good), { concurrency: 1 });
    const flagged = Array.from({ length: 24 }, (_, index) => question(`${providers.FLAGGED} ${index}`));
    const outcomes = await Promise.all([...flagged, question()].map((each) => client.chat(each)));
    expect(outcomes).toEqual([...Array(24).fill(FILTERED), ANSWERED]);
    expect(server.requests.length).toBe(25);
  },
);

describe("request fields", () => {
  const several = (client) => Promise.all(["a", "b", "c", "d"].map((content) => client.chat(question(content))));

  test("Claude through OpenRouter gets a schema without bounds, in which null is still allowed", async () => {
    const { client, sent } = await setUp(providers.openRouterClaude(good));
    expect(await several(client)).toEqual(Array(4).fill(ANSWERED));
    const { properties } = sent().at(-1).response_format.json_schema.schema;
    expect(properties.turn).toEqual({ anyOf: [{ type: "integer" }, { type: "null" }] });
    expect(client.warnings).toEqual([]);
    expect(client.isCached(question("a"))).toBe(true);
  });

  test.each([
    ["too many unions", providers.openRouterClaude(good, 0)],
    ["a JSON mode that answers {}", providers.emptyJsonMode(good)],
  ])("%s leads to no schema", async (_, script) => {
    const { client, sent } = await setUp(script);
    expect(await several(client)).toEqual(Array(4).fill(ANSWERED));
    expect(sent().at(-1)).not.toHaveProperty("response_format");
    expect(client.usage.droppedParameters).toEqual(["response_format"]);
  });

  test("a reasoning model gets the same limit under its own name", async () => {
    const { client, sent } = await setUp(providers.reasoningModel(good));
    expect(await several(client)).toEqual(Array(4).fill(ANSWERED));
    expect(sent().at(-1).max_completion_tokens).toBe(4096);
    await client.text(speech(undefined, { max_tokens: 150 }));
    expect(sent().at(-1).max_completion_tokens).toBe(150);
    expect(client.usage.droppedParameters).toEqual(["temperature"]);
  });
});

test.each([32, 10])("embeddings come from a server that takes %d texts at once", async (most) => {
  const { client } = await setUp(providers.embeddingServer((text) => [Number(text), 1], most));
  const numbers = Array.from({ length: 150 }, (_, index) => index);
  expect(await client.embed(numbers.map(String))).toEqual(numbers.map((number) => [number, 1]));
});

describe("a proxy", () => {
  test("carries plain HTTP, unless NO_PROXY lists the host", async () => {
    const proxy = await scriptedServer(good);
    const { client, server } = await setUp(good);
    vi.stubEnv("HTTP_PROXY", `http://${proxy.host}`);
    expect(await client.chat(question("a"))).toEqual(ANSWERED);
    vi.stubEnv("NO_PROXY", "example.org,127.0.0.1");
    expect(await client.chat(question("b"))).toEqual(ANSWERED);
    expect(proxy.requests.map(({ path }) => path)).toEqual([`${server.baseUrl}/chat/completions`]);
    expect(server.requests.length).toBe(1);
  });

  test("is asked for a tunnel for HTTPS, and is named when it refuses", async () => {
    const tunnels = [];
    const proxy = createServer().on("connect", ({ url, headers }, socket) => {
      tunnels.push([url, headers["proxy-authorization"]]);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => proxy.close());
    vi.stubEnv("HTTPS_PROXY", `http://me:word@127.0.0.1:${proxy.address().port}`);
    const { host } = await scriptedServer(good);
    const { client } = await setUp(good, { baseUrl: `https://${host}/v1` });
    await expect(client.chat(question())).rejects.toThrow(/^Cannot reach .*403.* HTTPS_PROXY is set/);
    expect(tunnels[0]).toEqual([host, `Basic ${btoa("me:word")}`]);
  });

  test("that is no address is refused without being repeated", async () => {
    vi.stubEnv("https_proxy", "me:secret@127.0.0.1:3128");
    const { client } = await setUp(good);
    await expect(client.chat(question())).rejects.toThrow(/^https_proxy must be an address(?!.*secret)/);
  });
});
