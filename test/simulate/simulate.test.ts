import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { planSimulation, simulate } from "../../src/simulate/simulate.ts";
import { readSettings } from "../../src/transcripts/read.ts";
import { azureFilter, FLAGGED } from "../llm/providers.ts";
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

test("conversations that a content filter refuses are named, however many come first", async () => {
  const { at, run, saved, server } = await staged(azureFilter(plainly), { concurrency: 1 });
  const vignettes = Array.from({ length: 19 }, (_, n) => ({
    profile: `v${n}`,
    description: n < 18 ? FLAGGED : "Low.",
  }));
  writeFileSync(at("cohort.jsonl"), vignettes.map((vignette) => JSON.stringify(vignette)).join("\n"));
  const { warnings } = await run();
  expect(saved().map(({ profile }) => profile)).toEqual(["v18"]);
  expect(warnings.at(-1)).toMatch(/refused 18 conversations: "p--c\/v0#1", .* probably the riskiest part/);
  expect(server.requests).toHaveLength(18 + 6);
});

test("thoughts are not saved as speech", async () => {
  const { run, saved } = await staged(() => "<thought>I should sound tired.</thought>Long week.");
  await run();
  expect(saved()[0].messages[0].content).toBe("Long week.");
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
});

describe("--restart", () => {
  async function changed() {
    const state = { script: plainly };
    const stage = await staged((request) => state.script(request));
    await stage.run();
    appendFileSync(stage.at("patient.md"), " Be brief.");
    const old = readFileSync(stage.file, "utf8");
    const failAnn = (request) => (systemOf(request).includes("Ann") ? httpError(400) : "New.");
    return { ...stage, state, failAnn, isKept: () => readFileSync(stage.file, "utf8") === old };
  }

  test("keeps the old transcripts until the new ones are whole, and goes on from those that it has", async () => {
    const { at, run, file, saved, state, failAnn, isKept } = await changed();
    chmodSync(file, 0o600);
    state.script = () => httpError(401);
    await expect(run({ restart: true })).rejects.toThrow("HTTP 401");
    expect(isKept()).toBe(true);

    state.script = failAnn;
    const { incomplete, warnings } = await run({ restart: true });
    expect([incomplete, isKept()]).toEqual([true, true]);
    expect(warnings).toContainEqual(expect.stringContaining("still holds the old transcripts"));
    expect((await readSettings([at("runs")], {})).map(({ conversations }) => conversations.length)).toEqual([2]);

    state.script = () => "Newer.";
    expect((await run({ restart: true })).settings).toMatchObject([{ file, conversations: 2, resumed: 1 }]);
    expect(saved().map(({ messages }) => messages[0].content)).toEqual(["Newer.", "New."]);
    expect([readdirSync(at("runs")), statSync(file).mode & 0o777]).toEqual([["p--c.jsonl"], 0o600]);
  });

  test("does not mix in an unfinished replacement from before a further change", async () => {
    const { at, run, saved, state, failAnn } = await changed();
    state.script = failAnn;
    await run({ restart: true });
    appendFileSync(at("patient.md"), " Be sad.");
    state.script = () => "Newer.";
    await run({ restart: true });
    expect(saved().map(({ messages }) => messages[0].content)).toEqual(["Newer.", "Newer."]);
  });

  test("an unfinished replacement takes the place of an old file that was moved away", async () => {
    const { run, file, saved, state, failAnn } = await changed();
    state.script = failAnn;
    await run({ restart: true });
    rmSync(file);
    expect((await run()).settings).toMatchObject([{ file, resumed: 1, failed: 1 }]);
    expect(saved().map(({ profile }) => profile)).toEqual(["bo"]);
  });
});

describe("the folder's lock", () => {
  test("refuses a second run in the same process, by any spelling of the folder", async () => {
    const gate = {};
    const opened = new Promise((resolve) => Object.assign(gate, { open: resolve }));
    const { at, run, saved, server } = await staged((request) => opened.then(() => plainly(request)));
    const first = run();
    await vi.waitUntil(() => server.requests.length > 0, { timeout: 60_000 });
    symlinkSync(at("runs"), at("link"));
    const second = run({ out: at("link") }).catch((error) => error.message);
    await Promise.race([second, vi.waitUntil(() => server.requests.length > 2, { timeout: 60_000 }).catch(() => {})]);
    gate.open();
    expect(await second).toContain(`Another run (process ${process.pid})`);
    await first;
    expect(saved().map(({ id }) => id)).toEqual(["ann#1", "bo#1"]);
  });

  test("clears by itself after a kill, even if another process now has the id", async () => {
    const { at, run } = await staged();
    mkdirSync(at("runs"));
    writeFileSync(at("runs/.simulate.lock"), String(process.ppid));
    const fourSecondsAgo = new Date(Date.now() - 4000);
    utimesSync(at("runs/.simulate.lock"), fourSecondsAgo, fourSecondsAgo);
    expect((await run()).incomplete).toBe(false);
    expect(readdirSync(at("runs"))).toEqual(["p--c.jsonl"]);
  });

  test("a run that has lost it writes nothing more, and leaves it to its new holder", async () => {
    const { at, run } = await staged(
      (request) => writeFileSync(at("runs/.simulate.lock"), "1 other") ?? plainly(request),
    );
    await expect(run()).rejects.toThrow("Another run has taken over");
    expect(readdirSync(at("runs"))).toEqual([".simulate.lock"]);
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
