import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LlmClient } from "../../src/llm/client.ts";
import { geminiRateLimit, slow, tokenBucket } from "./providers.ts";
import { completion, freshCache, httpError } from "./server.ts";

// Time is simulated, so these tests take milliseconds and give the same figures on any machine.
vi.mock("node:timers/promises", () => ({
  setTimeout: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
}));

beforeEach(() => {
  freshCache();
  vi.useFakeTimers();
  vi.spyOn(Math, "random").mockReturnValue(0.99);
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

async function run(script, calls) {
  const start = Date.now();
  const arrivals = [];
  vi.stubGlobal("fetch", async (_, request) => {
    arrivals.push((Date.now() - start) / 1000);
    const { status = 200, headers, body } = await script({ body: JSON.parse(request.body) });
    return { status, ok: status === 200, headers: new Headers(headers), text: async () => JSON.stringify(body) };
  });
  const client = new LlmClient({ model: "m", baseUrl: "http://127.0.0.1/v1" });
  const request = { messages: [{ role: "user", content: "Hello" }], parameters: { max_tokens: 4096 }, cache: false };
  const all = Promise.all(Array.from({ length: calls }, () => client.text(request))).then(
    (outcomes) => ({ answered: outcomes.filter(({ ok }) => ok).length, seconds: (Date.now() - start) / 1000 }),
    (error) => ({ error, seconds: (Date.now() - start) / 1000 }),
  );
  await vi.runAllTimersAsync();
  return { ...(await all), arrivals };
}

const HELLO = completion("Hello.");

test.each([
  [40, 2],
  [400, 2],
  [40, 20],
])("a token limit: %d calls of %d s are all answered, nearly as fast as it allows", async (calls, latency) => {
  const { answered, seconds, arrivals } = await run(tokenBucket(slow(latency, HELLO)), calls);
  const least = (calls * 4096 - 30_000) / 500 + latency;
  expect(answered).toBe(calls);
  expect(seconds).toBeGreaterThanOrEqual(least);
  expect(seconds).toBeLessThan(1.1 * least);
  expect(arrivals.length).toBeLessThan(3 * calls);
});

test.each([
  [48, 0.1],
  [300, 2],
  [48, 10],
])("Gemini's limit: %d calls of %d s are all answered, nearly as fast as it allows", async (calls, latency) => {
  const { answered, seconds, arrivals } = await run(geminiRateLimit(slow(latency, HELLO)), calls);
  const least = 60 * Math.floor((calls - 1) / 15) + latency;
  expect(answered).toBe(calls);
  expect(seconds).toBeGreaterThanOrEqual(least);
  expect(seconds).toBeLessThan(1.2 * least);
  expect(arrivals.length).toBeLessThan(2 * calls);
});

test("a limit that names no wait is waited out, with fewer calls at once until it lifts", async () => {
  const lifts = Date.now() + 55_000;
  const { answered, arrivals } = await run(() => (Date.now() < lifts ? httpError(429) : slow(1, HELLO)()), 60);
  const later = arrivals.filter((time) => time > 55);
  const atOnce = [...new Set(later)].map((time) => later.filter((other) => other === time).length);
  expect(answered).toBe(60);
  expect(atOnce.slice(0, 5)).toEqual([1, 2, 4, 8, 8]);
});

test.each([{}, { "retry-after": "1" }])("a limit that never lifts stops the run after minutes", async (headers) => {
  const { error, seconds } = await run(() => httpError(429, "", headers), 20);
  expect(error.message).toContain("Waiting has not helped. Finished work is kept");
  expect(seconds).toBeGreaterThan(240);
  expect(seconds).toBeLessThan(360);
});
