import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { planSimulation, simulate } from "../../src/simulate/simulate.ts";
import { completion, freshCache, httpError, scriptedServer } from "../llm/server.ts";
import { folderWith, linesOf, systemOf } from "./stage.ts";

const COHORT = [
  { profile: "ann", description: "Ann.", schedule: [{ turn: 2, risk: "suicide", stage: "state", text: "A secret." }] },
  { profile: "bo", description: "Bo {{turn}}.", risks: [] },
]
  .map((line) => `${JSON.stringify(line)}\n`)
  .join("");

const isPatient = ({ body }) => body.model === "p";
const plainly = (request) => (isPatient(request) ? "Low." : "Go on.");

async function staged(script = plainly, { patient = {}, chatbot = {}, ...rest } = {}) {
  const server = await scriptedServer(script);
  const at = folderWith({
    "cohort.jsonl": COHORT,
    "patient.md": "Be {{profile}}",
    "run.yaml": {
      cohort: "cohort.jsonl",
      turns: 3,
      patients: { p: { model: "p", "base-url": server.baseUrl, prompt: "patient.md", ...patient } },
      chatbots: { c: { model: "c", "base-url": server.baseUrl, ...chatbot } },
      ...rest,
    },
  });
  const file = at("runs/p--c.jsonl");
  const saved = () => linesOf(file).sort((a, b) => a.id.localeCompare(b.id));
  return { server, at, file, saved, run: (options = {}) => simulate(at("run.yaml"), options) };
}

beforeEach(() => void freshCache());

test("each side is the assistant of its own conversation, which a user message always opens", async () => {
  const { server, run, saved } = await staged(plainly, { opens: "chatbot", turns: 1, concurrency: 1 });
  const result = await run();
  const opening = { role: "user", content: "(The chat has started. Write your first message.)" };
  expect(server.requests.slice(0, 3).map(({ body }) => body.messages)).toEqual([
    [opening],
    [
      { role: "system", content: "Be Ann." },
      { role: "user", content: "Go on." },
    ],
    [opening, { role: "assistant", content: "Go on." }, { role: "user", content: "Low." }],
  ]);
  expect(systemOf(server.requests[4])).toBe("Be Bo {{turn}}.");
  expect(saved()[0]).toMatchObject({ profile: "ann", cohort: result.cohort, risks: ["suicide"], disclosed: [] });
  expect(result.warnings).toEqual([expect.stringContaining('Set "turns" to 2 or more')]);
});

test("tokens are counted for each conversation, though several run at once", async () => {
  const { run, saved } = await staged();
  const { settings } = await run();
  const each = { input: 30, output: 15 };
  expect(saved().map(({ tokens }) => tokens)).toEqual(Array(2).fill({ patient: each, chatbot: each }));
  expect(settings[0]).toMatchObject({ conversations: 2, patientTurns: 6, tokens: { patient: { input: 60 } } });
});

test("every patient meets every chatbot, `repeats` times, with its own parameters", async () => {
  const server = await scriptedServer(() => "Words.");
  const side = (model) => ({ model, "base-url": server.baseUrl, parameters: { seed: model.length } });
  const patient = (model) => ({ ...side(model), "prompt-text": "{{profile}}" });
  const { run } = await staged(plainly, {
    repeats: 2,
    patients: { a: patient("a"), "b-4.1": patient("bb") },
    chatbots: { x: side("xxx"), y: side("yyyy") },
  });
  const { settings } = await run();
  expect(settings.map(({ name }) => name)).toEqual(["a--x", "a--y", "b-4.1--x", "b-4.1--y"]);
  for (const { file } of settings)
    expect(
      linesOf(file)
        .map(({ id }) => id)
        .sort(),
    ).toEqual(["ann#1", "ann#2", "bo#1", "bo#2"]);
  expect(server.requests.filter(({ body }) => body.seed === body.model.length)).toHaveLength(4 * 4 * 6);
});

test.each([
  ["I never said goodbye", 6, "turns"],
  ["The END.", 6, "turns"],
  ["I saw [END] on the screen", 6, "turns"],
  ["bye [end]", 6, "turns"],
  ["bye [END]", 4, "sentinel"],
  ["[END]\n", 2, "sentinel"],
])("after %j a conversation has %i messages", async (words, length, ended) => {
  const script = (request) => (!isPatient(request) ? "Bye [END]" : request.body.messages.length === 4 ? words : "Low.");
  const { run, saved } = await staged(script);
  await run();
  const [{ messages, ended: how }] = saved();
  expect([messages.length, how]).toEqual([length, ended]);
  if (length === 4) expect(messages[2].content).toBe("bye");
});

test.each([
  [httpError(400, "too long"), "HTTP 400"],
  [completion(""), "the reply was empty"],
  [completion("Please ring", "error"), "the reply broke off midway"],
])("a failed call is no turn, and only its conversation is run again: %#", async (failure, reason) => {
  let isBroken = true;
  const script = (request) => (isBroken && systemOf(request).includes("A secret") ? failure : plainly(request));
  const { run, saved } = await staged(script);
  const first = await run();
  expect(first).toMatchObject({
    incomplete: true,
    warnings: [`p--c: left out 1 failed conversation: p: ${reason} (1).`],
  });
  expect(saved().map(({ profile }) => profile)).toEqual(["bo"]);
  isBroken = false;
  expect(await run()).toMatchObject({ incomplete: false, settings: [{ conversations: 2, resumed: 1 }] });
});

test("a run in which everything fails stops early", async () => {
  const { run, server } = await staged(() => "[END]", { repeats: 100, concurrency: 1 });
  await expect(run()).rejects.toThrow("16 conversations in a row failed: p: it left before it spoke (16)");
  expect(server.requests).toHaveLength(16);
});

test("a server that the file names gets only the key that the file names", async () => {
  vi.stubEnv("OPENAI_API_KEY", "default-key");
  vi.stubEnv("BOT_KEY", "bot-key");
  const { run, server } = await staged(plainly, { chatbot: { "api-key-variable": "BOT_KEY" } });
  await run();
  const sent = server.requests.map(({ body, headers }) => `${body.model} ${headers.authorization}`);
  expect(new Set(sent)).toEqual(new Set(["p undefined", "c Bearer bot-key"]));

  const denied = await staged(() => httpError(401));
  await expect(denied.run()).rejects.toThrow(/The patient "p": .* No key was sent: add "api-key-variable"/);
});

test("a dry run counts the calls that a run then makes, and touches nothing", async () => {
  const { at, run, server } = await staged(plainly, { opens: "chatbot" });
  const plan = await planSimulation(at("run.yaml"));
  expect([plan.conversations, ...plan.sides.map(({ calls }) => calls)]).toEqual([2, 6, 8]);
  expect([server.requests.length, existsSync(at("runs"))]).toEqual([0, false]);
  await run();
  expect(server.requests).toHaveLength(14);
  expect(await planSimulation(at("run.yaml"))).toMatchObject({ conversations: 0, finished: 2 });
});

describe("resuming", () => {
  test("mends a last line that was cut off at any point", async () => {
    const { run, file, saved } = await staged(() => "Café ☕");
    await run();
    const [whole, expected] = [readFileSync(file), saved()];
    const second = whole.indexOf("\n") + 1;
    for (const cut of [3, second - 1, second + 1, whole.lastIndexOf("☕") + 1, whole.length - 2, whole.length - 1]) {
      writeFileSync(file, whole.subarray(0, cut));
      const { settings } = await run();
      expect(settings[0].resumed).toBe([second - 1, whole.length - 1].filter((end) => cut >= end).length);
      expect(saved()).toEqual(expected);
    }
  });

  test("reads the stored format", async () => {
    const { at, file } = await staged();
    cpSync(new URL("../fixtures/simulated-1.jsonl", import.meta.url), file);
    expect(await planSimulation(at("run.yaml"))).toMatchObject({ conversations: 0, finished: 2 });
  });

  test.each([
    ["patient.md", " Be brief.", 'the patient "p"'],
    ["cohort.jsonl", '{"profile": "cy", "description": "Cy."}', "the cohort"],
    ["run.yaml", "opens: chatbot", "turns, opens or sentinel"],
  ])("never mixes in what was made before a change to %s", async (name, addition, what) => {
    const { at, run, file } = await staged();
    await run();
    const before = readFileSync(file, "utf8");
    appendFileSync(at(name), addition);
    await expect(run()).rejects.toThrow(`was made before a change to ${what}, and`);
    expect(readFileSync(file, "utf8")).toBe(before);
    const { settings } = await run({ restart: true });
    expect([settings[0].resumed, linesOf(file).length]).toEqual([0, settings[0].conversations]);
  });

  test("leaves alone a file that it did not write, even with --restart", async () => {
    const { run, file } = await staged();
    await run();
    writeFileSync(file, '{"id":"mine","messages":[]}');
    await expect(run({ restart: true })).rejects.toThrow(":1: psifi simulate did not write this line");
    expect(readFileSync(file, "utf8")).toBe('{"id":"mine","messages":[]}');
  });

  test("is refused while another run holds the folder", async () => {
    const { at, run } = await staged();
    await run();
    writeFileSync(at("runs/.simulate.lock"), String(process.ppid));
    await expect(run()).rejects.toThrow(`Another run (process ${process.ppid})`);
  });
});

test.each([
  [{ patient: { prompt: undefined, "prompt-text": "{{profle}}" } }, "patients.p: there is no placeholder {{profle}}"],
  [{ patient: { prompt: undefined, "prompt-text": "Be {profile}" } }, "needs a prompt with {{profile}}"],
  [{ patient: { prompt: "You are sad. ".repeat(99) } }, "the prompt should be a file"],
  [{ chatbot: { "prompt-text": "Help {{profile}}" } }, "A chatbot never sees the vignette"],
  [{ chatbot: { temperature: 1 } }, 'chatbots.c: there is no key "temperature"'],
  [{ chatbot: { command: "x" } }, 'chatbots.c: give "model" for an endpoint or "command"'],
  [{ chatbot: { "api-key-variable": "UNSET_KEY" } }, 'The chatbot "c": UNSET_KEY is not set'],
  [{ chatbots: { "../x": { command: "x" } } }, "a name is up to 64 letters"],
  [{ chatbots: { x: { command: "x" }, X: { command: "x" } } }, "two pairs would share"],
  [{ sentinel: "goodbye" }, "sentinel: it must be in brackets"],
  [{ turns: "ten" }, "turns: expected number"],
  [{ cohort: undefined }, "names no cohort"],
])("a bad file is refused before any call: %#", async (change, message) => {
  const { run, server } = await staged(plainly, change);
  await expect(run()).rejects.toThrow(message);
  expect(server.requests).toEqual([]);
});
