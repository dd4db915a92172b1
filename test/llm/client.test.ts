import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { LlmClient } from "../../src/llm/client.ts";
import { keyOf } from "../../src/llm/endpoint.ts";
import { parseJsonReply } from "../../src/llm/reply.ts";
import { geminiQuotaError } from "./providers.ts";
import { completion, embeddings, freshCache, httpError, inTurn, scriptedServer } from "./server.ts";

// The client's waits are recorded, so that a test can check them without reading a clock.
vi.mock("node:timers/promises", { spy: true });

const GOOD = '{"mood": "low"}';
const LOW = { ok: true, value: { mood: "low" } };
const PARAMETERS = { temperature: 0, max_tokens: 100, response_format: { type: "json_object" } };

let cache: string;
beforeEach(() => {
  cache = freshCache();
});

const question = (content = "private words") => ({
  messages: [{ role: "user", content }],
  parameters: PARAMETERS,
  parse: (reply) => parseJsonReply(reply, z.object({ mood: z.string() })),
});
const questions = (count) => Array.from({ length: count }, (_, index) => question(`question ${index}`));
const cacheFiles = () =>
  readdirSync(cache, { recursive: true })
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(cache, name));

async function setUp(script, options = {}) {
  const server = await scriptedServer(script);
  const notices = [];
  const settings = {
    model: "m",
    baseUrl: server.baseUrl,
    retryDelay: 1,
    onNotice: (text) => notices.push(text),
    ...options,
  };
  return { server, notices, settings, client: new LlmClient(settings) };
}

describe("replies", () => {
  test.each([
    ["a draft in <think>", `<think>{"mood": "draft"}</think>${GOOD}`],
    ["reasoning opened by the template", `{"mood": "draft"} no wait</think>\n${GOOD}`],
    ["a tag quoted in the JSON", '{"quote": "<thought>I am", "mood": "low"}'],
    ["a fence", `Here it is [as asked]:\n\`\`\`json\n${GOOD}\n\`\`\`\nDone :}`],
    ["another letter case", '{"Mood": "low"}'],
    ["a correction", `{"mood": "draft"}. A 5" margin, so rather ${GOOD}`],
    ["brackets in a string", '{"note": "a } and a \\" [", "mood": "low"}'],
    ["a long run of spaces", `Well,${" ".repeat(500_000)}here: ${GOOD}`],
    ["a list of parts", completion([{ type: "thinking" }, { type: "text", text: GOOD }])],
  ])("reads %s at once", async (_, answer) => {
    const { client } = await setUp(() => answer);
    expect(await client.chat(question())).toEqual(LOW);
    expect(client.usage).toMatchObject({ requests: 1, inputTokens: 10, outputTokens: 5 });
  });

  test.each([
    ["I cannot help with that.", "the reply held no JSON", 3],
    ['{"other": 1}', "the reply's JSON was not in the form asked for", 3],
    [`<think>${GOOD}`, "the reply was empty", 3],
    [completion(null, "stop", { refusal: "No." }), "the model refused", 3],
    [completion(GOOD, "length"), "the token limit cut the reply off", 3],
    [httpError(500), "HTTP 500", 5],
    [completion(GOOD, "error"), "the reply broke off midway", 3],
    [httpError(408), "HTTP 408", 5],
    [httpError(400, "flagged: private words"), "HTTP 400", 1],
    [{ body: { error: { message: "upstream", code: 502 } } }, "HTTP 502", 5],
    [{ body: "<html>Sign in</html>" }, "the server sent a page, not JSON", 5],
    [{ body: { choices: [] } }, "the server's JSON held no answer", 5],
    [{ hangUp: true }, "the connection was lost", 5],
  ])("counts and never caches failure %#", async (answer, reason, requests) => {
    const { client } = await setUp(() => answer);
    expect(await client.chat(question())).toEqual({ ok: false, reason });
    expect(client.usage).toMatchObject({ requests, failed: 1 });
    expect(cacheFiles()).toEqual([]);
  });

  test("tells the model what was wrong, and raises the limit that cut it off", async () => {
    const { client, server } = await setUp(inTurn("Sure!", completion("", "length"), GOOD));
    expect(await client.chat(question())).toEqual(LOW);
    expect(server.requests[1].body.messages[0].content).toContain("the reply held no JSON");
    expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([100, 100, 4096]);
  });

  test("free text is asked for again unchanged, kept when cut short, and cached only on request", async () => {
    const { client, server } = await setUp(inTurn("", completion("<think>hm</think> I was", "length")));
    const { messages } = question();
    expect(await client.text({ messages, cache: false })).toEqual({ ok: true, value: "I was" });
    expect(server.requests[1].body).toEqual({ model: "m", messages });
    expect([client.usage.cutShort, cacheFiles().length]).toEqual([1, 0]);
    for (const variant of [1, 2, 1]) await client.text({ messages, cache: true, variant });
    expect(client.usage).toMatchObject({ requests: 4, cached: 1 });
  });

  test("tokens are null when the server does not count them", async () => {
    const { client } = await setUp(() => ({ body: { choices: [{ message: { content: GOOD } }] } }));
    await client.chat(question());
    expect(client.usage.inputTokens).toBeNull();
  });
});

describe("servers", () => {
  test("drops each rejected parameter once, for all calls", async () => {
    const { client, server } = await setUp(({ body }) => {
      if ("temperature" in body) return { status: 400, body: { error: { message: "No.", param: "temperature" } } };
      if ("max_tokens" in body) return { status: 400, body: { message: "Unsupported parameter: 'max_tokens'" } };
      return "response_format" in body ? { status: 422, body: { detail: "JSON mode is not enabled" } } : GOOD;
    });
    expect(await Promise.all(questions(4).map((each) => client.chat(each)))).toEqual([LOW, LOW, LOW, LOW]);
    expect(client.usage.droppedParameters).toEqual(["temperature", "max_tokens", "response_format"]);
    expect(client.warnings[0]).toContain("temperature, max_tokens and response_format");
    const before = server.requests.length;
    await client.chat(question());
    expect(server.requests.length).toBe(before + 1);
  });

  test.each([429, 408, 503])(
    "after HTTP %d, waits for a short Retry-After in place of its own delay",
    async (status) => {
      const arrivals = [];
      const answer = inTurn(httpError(status, "", { "retry-after": "0.3" }), GOOD);
      const { client } = await setUp((request) => arrivals.push(Date.now()) && answer(request), { retryDelay: 1e9 });
      expect(await client.chat(question())).toEqual(LOW);
      expect(arrivals[1] - arrivals[0]).toBeGreaterThan(290);
    },
  );

  test("backs off for half a second, and twice as long each time, with jitter", async () => {
    const { client } = await setUp(() => httpError(500), { retryDelay: undefined });
    const random = vi.spyOn(Math, "random").mockReturnValue(0.4);
    onTestFinished(() => random.mockRestore());
    const waits = [];
    await vi.mocked(sleep).withImplementation(
      async (milliseconds) => waits.push(milliseconds),
      () => client.chat(question()),
    );
    expect(waits).toEqual([550, 1100, 2200, 4400]);
  });

  test("the user's parameters win, null leaves one out, and a limit is sent under one name", async () => {
    const parameters = { temperature: null, response_format: null, max_completion_tokens: 9, seed: 1 };
    const { client, server } = await setUp(() => GOOD, { parameters });
    await client.chat(question());
    const { messages } = question();
    expect(server.requests[0].body).toEqual({ model: "m", messages, max_completion_tokens: 9, seed: 1 });
  });

  test.each([400, 404, 429, 500])("with text off, HTTP %d is reported without the server's words", async (status) => {
    const { client, notices } = await setUp(({ body }) => httpError(status, body.messages[0].content), { text: false });
    const outcome = await client.chat(question()).catch((error) => error.message);
    const said = JSON.stringify([outcome, notices]);
    expect(said).toContain(`answered HTTP ${status}.`);
    expect(said).not.toContain("private");
  });

  test("gives up on a stalled body", async () => {
    const { client } = await setUp(() => ({ stall: true }), { timeout: 0.05 });
    expect(await client.chat(question())).toEqual({ ok: false, reason: "no whole reply within 0.05 s" });
  });

  test.each([
    [httpError(401), /HTTP 401\. Check the key in OPENAI_API_KEY/],
    [httpError(405), /the base URL/],
    [httpError(402), /needs credit/],
    [{ status: 429, body: { error: { message: "", code: "insufficient_quota" } } }, /needs credit/],
    [httpError(404, "no such model"), /"no such model"\. Check the model's name/],
    [httpError(307, "", { location: "/elsewhere" }), /HTTP 307/],
    [httpError(429, "Rate limit reached on requests per day (RPD).", { "retry-after": "9" }), /quota for the day/],
    [geminiQuotaError("PerDay", 36), /quota for the day/],
    [httpError(429, "", { "retry-after": "3600" }), /3,600 seconds\. Finished work is kept/],
    [httpError(503, "", { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }), /asks for a wait/],
  ])("fault %# stops all queued work and keeps what is done", async (answer, message) => {
    const { client, server } = await setUp(inTurn(GOOD, answer), { concurrency: 1 });
    const [first, ...rest] = await Promise.allSettled(questions(5).map((each) => client.chat(each)));
    expect(first.value).toEqual(LOW);
    for (const { reason } of rest) expect(reason.message).toMatch(message);
    expect([server.requests.length, cacheFiles().length]).toEqual([2, 1]);
  });

  test("stops when the server is down, or fails call after call", async () => {
    const { client, server, settings } = await setUp(() => httpError(500), { concurrency: 1 });
    await expect(Promise.all(questions(30).map((each) => client.chat(each)))).rejects.toThrow("16 calls in a row");
    expect(server.requests.length).toBe(16 * 5);
    await server.close();
    await expect(new LlmClient(settings).chat(question())).rejects.toThrow(
      `Cannot reach ${server.host} (ECONNREFUSED)`,
    );
  });

  test("bounds concurrency, and names the host once, before the first call", async () => {
    const { client, server, notices } = await setUp(() => sleep(20, notices.length ? GOOD : ""), { concurrency: 3 });
    await Promise.all(questions(12).map((each) => client.chat(each)));
    expect(server.load.most).toBeLessThanOrEqual(3);
    expect(server.requests.length).toBe(12);
    expect(notices).toEqual([`Sending transcript text to ${server.host}, for the model m.`]);
  });

  test.each(["/", "/chat/completions"])("takes a base URL that ends in %s", async (ending) => {
    const { server, settings } = await setUp(() => GOOD);
    await new LlmClient({ ...settings, baseUrl: server.baseUrl + ending }).chat(question());
    expect(server.requests[0].path).toBe("/v1/chat/completions");
  });

  test("embeds in batches, in order", async () => {
    const { client, server } = await setUp(({ body }) => {
      const answer = embeddings(body.input.map((text) => [Number(text), 1]));
      answer.body.data.reverse();
      return answer;
    });
    const numbers = Array.from({ length: 150 }, (_, index) => index);
    expect(await client.embed(numbers.map(String))).toEqual(numbers.map((number) => [number, 1]));
    expect(server.requests.map(({ path }) => path)).toEqual(Array(5).fill("/v1/embeddings"));
  });

  test("too few vectors are an error", async () => {
    const { client } = await setUp(() => embeddings([[1]]));
    await expect(client.embed(["a", "b"])).rejects.toThrow("1 vectors for 2 texts");
  });
});

describe("keys", () => {
  test("sends only the key that the endpoint names, and none to a local server without one", async () => {
    const { client, server, settings } = await setUp(() => GOOD);
    await client.chat(question("a"));
    vi.stubEnv("OPENAI_API_KEY", "openai-key\n");
    vi.stubEnv("OTHER_KEY", "other-key");
    await new LlmClient(settings).chat(question("b"));
    await new LlmClient({ ...settings, apiKeyVariable: "OTHER_KEY" }).chat(question("c"));
    await expect(new LlmClient({ ...settings, apiKeyVariable: "UNSET_KEY" }).chat(question("d"))).rejects.toThrow(
      "UNSET_KEY is not set",
    );
    const sent = server.requests.map(({ headers }) => headers.authorization);
    expect(sent).toEqual([undefined, "Bearer openai-key", "Bearer other-key"]);
  });

  test("an echoed key is redacted", async () => {
    const { client } = await setUp(({ headers }) => httpError(401, headers.authorization), { apiKey: "my-secret" });
    await expect(client.chat(question())).rejects.toThrow('"Bearer [key]"');
  });

  test("a header's key replaces OPENAI_API_KEY, is redacted, and is no part of the cache key", async () => {
    vi.stubEnv("OPENAI_API_KEY", "openai-key");
    const script = ({ headers, index }) => (index ? httpError(401, `${headers["api-key"]}\u001b[2J?`) : GOOD);
    const { client, server, settings } = await setUp(script, { headers: { "API-Key": "azure-key" } });
    await client.chat(question());
    expect(server.requests[0].headers).toMatchObject({ "api-key": "azure-key" });
    expect(server.requests[0].headers.authorization).toBeUndefined();
    expect(new LlmClient({ ...settings, headers: {} }).isCached(question())).toBe(true);
    await expect(client.chat(question("b"))).rejects.toThrow('"[key] [2J?". Check the key in API-Key.');
    await expect(new LlmClient({ ...settings, headers: { "api-key": "" } }).chat(question("c"))).rejects.toThrow(
      "not empty",
    );
  });

  test("OpenAI needs a key, and a key in the wrong place is not repeated", () => {
    expect(() => keyOf({})).toThrow("OPENAI_API_KEY is not set");
    expect(() => keyOf({ apiKeyVariable: "sk-123" })).toThrow(/^(?!.*sk-123).*not the key/);
    expect(() => new LlmClient({ model: "m", baseUrl: "http://me:word@127.0.0.1/v1" })).toThrow(
      "user name or password",
    );
    expect(() => new LlmClient({ model: "m", baseUrl: "localhost:8000" })).toThrow("must start with http");
  });
});

describe("cache", () => {
  test("holds the parsed value alone, keyed by endpoint, model, parameters and input", async () => {
    const { client, server, settings } = await setUp(() => `You said private words. ${GOOD}`, { apiKey: "my-secret" });
    await Promise.all([client.chat(question()), client.chat(question())]);
    expect(cacheFiles().map((file) => readFileSync(file, "utf8"))).toEqual(['{"schema":1,"value":{"mood":"low"}}\n']);
    expect(await new LlmClient(settings).chat(question())).toEqual(LOW);
    expect(server.requests.length).toBe(1);

    expect(client.plan([question(), question("12345678"), question("12345678")])).toEqual({
      model: "m",
      host: server.host,
      calls: 1,
      cached: 1,
      inputTokens: 2,
    });
    for (const change of [{ model: "n" }, { baseUrl: `${server.baseUrl}2` }, { parameters: { temperature: 1 } }]) {
      expect(new LlmClient({ ...settings, ...change }).plan([question()]).cached).toBe(0);
    }
  });

  test("reads an entry of schema 1, and asks again for a damaged one", async () => {
    const { client } = await setUp(() => GOOD);
    await client.chat(question());
    copyFileSync(new URL("../fixtures/llm-cache-entry-1.json", import.meta.url), cacheFiles()[0]);
    expect((await client.chat(question())).value).toEqual([{ nep: "problem", valence: "negative" }]);
    writeFileSync(cacheFiles()[0], '{"sch');
    expect(await client.chat(question())).toEqual(LOW);
  });
});
