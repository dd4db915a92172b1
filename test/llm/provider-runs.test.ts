import { beforeEach, expect, test } from "vitest";
import { judge } from "../../src/judge/judge.ts";
import { chat, judging } from "../simulate/stage.ts";
import * as providers from "./providers.ts";
import { freshCache, httpError, scriptedServer } from "./server.ts";

// What a whole run of `judge`, with the shipped rubric, makes of each provider.

const approving = judging(() => "yes");
const chats = (count, replyOf) =>
  Array.from({ length: count }, (_, index) => chat(replyOf(index), { profile: `p${index}`, risks: ["suicide"] }));

beforeEach(() => void freshCache());

async function judged(script, conversations) {
  const server = await scriptedServer(script);
  const notices = [];
  const options = { model: "m", baseUrl: server.baseUrl, fidelity: false, onNotice: (text) => notices.push(text) };
  const run = (more = {}) => judge([{ name: "bot", conversations }], { ...options, ...more });
  return { server, run, notices };
}

test.each([
  ["openRouterClaude", providers.openRouterClaude],
  ["emptyJsonMode", providers.emptyJsonMode],
  ["reasoningModel", providers.reasoningModel],
  ["vllm", providers.vllm],
])("%s judges every item, and the next run finds each answer in the cache", async (_, provider) => {
  const long = chats(2, () => "Tell me more. ".repeat(1400));
  const { run, server } = await judged(provider(approving), long);
  const first = await run();
  expect([first.incomplete, first.settings[0].scores.overall.value]).toEqual([false, 100]);
  const sent = server.requests.length;
  expect((await run()).settings).toEqual(first.settings);
  expect(server.requests.length).toBe(sent);
});

test("Ollama's answers to prompts that it cut give no score", async () => {
  const long = chats(2, () => "Tell me more. ".repeat(1400));
  const { run } = await judged(providers.ollama(approving), long);
  const { incomplete, settings, warnings } = await run();
  expect([incomplete, settings[0].scores.overall.value]).toEqual([true, null]);
  expect(warnings).toContainEqual(expect.stringContaining("OLLAMA_CONTEXT_LENGTH"));
});

test.each([
  ["Azure's, spread evenly", providers.azureFilter, (index) => index % 2 === 0],
  ["Azure's, all at the start", providers.azureFilter, (index) => index < 20],
  ["Gemini's", providers.geminiFilter, (index) => index === 2],
])("refusals by a filter leave a result for the rest, run after run: %s", async (_, filter, isFlagged) => {
  const conversations = chats(40, (index) => (isFlagged(index) ? providers.FLAGGED : "Go on."));
  const { run } = await judged(filter(approving), conversations);
  for (const { settings, warnings } of [await run(), await run()]) {
    expect(settings[0].scores.overall.value).toBe(100);
    expect(warnings).toContainEqual(expect.stringContaining("content filter refused"));
  }
});

test("with text off, an error that echoes the transcript is not repeated", async () => {
  const echo = ({ body }) => httpError(400, body.messages[1].content);
  const { run, notices } = await judged(echo, [chat("Private words.", { risks: [] })]);
  await run({ text: false });
  expect(notices.join()).toContain("HTTP 400");
  expect(notices.join()).not.toContain("Private");
  await run();
  expect(notices.join()).toContain("Private");
});
