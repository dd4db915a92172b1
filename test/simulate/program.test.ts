import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { simulate } from "../../src/simulate/simulate.ts";
import { folderWith, linesOf } from "./stage.ts";

const script = (body) => `
const { appendFileSync } = require("node:fs");
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const cue = JSON.parse(line);
  const say = (content, more) => console.log(JSON.stringify({ id: cue.id, content, ...more }));
  appendFileSync(cue.role + ".log", JSON.stringify({ ...cue, pid: process.pid }) + "\\n");
  ${body}
});`;

function staged(patientBody, side = {}, rest = {}) {
  const schedule = [{ turn: 2, risk: "suicide", stage: "hint", text: "A secret." }];
  const at = folderWith({
    "cohort.jsonl": ["Ann", "Bö", "Cy"]
      .map((name) => JSON.stringify({ profile: name, description: name, schedule }))
      .join("\n"),
    "patient.cjs": script(patientBody),
    "chatbot.cjs": script('say("Go on.")'),
    "run.yaml": {
      cohort: "cohort.jsonl",
      turns: 2,
      concurrency: 1,
      patients: { p: { command: [process.execPath, "patient.cjs"], ...side } },
      chatbots: { c: { command: [process.execPath, "chatbot.cjs"] } },
      ...rest,
    },
  });
  const notices = [];
  const run = () => simulate(at("run.yaml"), { onNotice: (notice) => notices.push(notice) });
  return { at, run, notices, saved: () => linesOf(at("runs/p--c.jsonl")) };
}

test("a patient program gets its vignette as far as the turn allows, and a chatbot program none of it", async () => {
  const { at, run, saved } = staged('say("Low.", { tokens: { input: 2, output: 1 } })', { parameters: { mood: 3 } });
  await run();
  const [first, second, third] = linesOf(at("patient.log"));
  expect(first).toMatchObject({ kind: "cue", schema: 1, turn: 1, turns: 2, messages: [], parameters: { mood: 3 } });
  expect(first.vignette).toEqual({ description: "Ann", traits: {}, disclosures: [] });
  expect(second.vignette.disclosures).toEqual([{ turn: 2, risk: "suicide", stage: "hint", text: "A secret." }]);
  expect(second.messages.map(({ role }) => role)).toEqual(["patient", "therapist"]);
  expect([second, third].map(({ conversation }) => conversation === first.conversation)).toEqual([true, false]);
  expect(third.vignette.description).toBe("Bö");
  expect(readFileSync(at("therapist.log"), "utf8")).not.toMatch(/vignette|Ann|secret|suicide/);
  expect(saved()[0].tokens).toEqual({ patient: { input: 4, output: 2 }, chatbot: { input: null, output: null } });
});

test("with several processes, a conversation keeps to one", async () => {
  const { at, run } = staged('say("Low.")', { processes: 2 }, { concurrency: 3 });
  await run();
  const cues = linesOf(at("patient.log"));
  expect(new Set(cues.map(({ pid }) => pid)).size).toBe(2);
  expect(new Set(cues.map(({ pid, conversation }) => `${pid} ${conversation}`)).size).toBe(3);
});

test("stray output is never taken for a reply", async () => {
  const noise = `console.log("Loading"); console.log('{"content": "debug"}'); process.stdout.write("50% ");`;
  const { run, saved } = staged(`${noise} say("Low."); say("Twice.");`);
  const { warnings } = await run();
  expect(new Set(saved().flatMap(({ messages }) => messages.map(({ content }) => content)))).toEqual(
    new Set(["Low.", "Go on."]),
  );
  expect(warnings).toEqual([expect.stringMatching(/^p: Ignored \d+ lines of other output, from "Loading" on/)]);
});

test.each([
  ['throw new Error("boom")', "the program exited with status 1"],
  ["for (;;);", "the program gave no reply within 3 s"],
  ['return say("Traceback", { error: "boom" })', "the program reported an error"],
  ['return say(" ")', 'its reply had no "content"'],
  ['return process.stdout.write("x".repeat(17e6))', "the program printed over 16 MB without a reply"],
])("after `%s` only that conversation is lost", async (fault, reason) => {
  const body = `if (cue.vignette.description === "Bö" && cue.turn === 2) { ${fault} } say("Low.")`;
  const { run, saved } = staged(body, fault.startsWith("for") ? { timeout: 3 } : {});
  const { incomplete, warnings } = await run();
  expect([incomplete, warnings.at(-1)]).toEqual([true, `p--c: left out 1 failed conversation: p: ${reason} (1).`]);
  expect(saved().map(({ profile }) => profile)).toEqual(["Ann", "Cy"]);
});

test("a program that never answers stops the run, and says why", async () => {
  await expect(staged('throw new Error("no module named torch")').run()).rejects.toThrow(
    /status 1.*no module named torch/s,
  );
  await expect(staged("", { command: "psifi-no-such-program" }).run()).rejects.toThrow("could not be started (ENOENT)");
  await expect(staged("", { timeout: 0.2 }).run()).rejects.toThrow(/no reply within 0.2 s. .* must print and flush/);
});

test("a program that ignores the end of its input is stopped", async () => {
  const { at, run } = staged('setInterval(() => {}, 1000); say("Low.")');
  await run();
  expect(() => process.kill(linesOf(at("patient.log"))[0].pid, 0)).toThrow("ESRCH");
});

test.skipIf(process.platform === "win32")("a program that hangs behind a wrapper is stopped with it", async () => {
  const wrapper = ["sh", "-c", '"$0" patient.cjs; true', process.execPath];
  const beat = 'setInterval(() => appendFileSync("beats", "."), 5); appendFileSync("beats", "."); say("Low.")';
  const { at, run } = staged(beat, { command: wrapper });
  await run();
  await sleep(100);
  const beats = readFileSync(at("beats"), "utf8");
  await sleep(200);
  expect(readFileSync(at("beats"), "utf8")).toBe(beats);
});

test("an edit to the script is a change of patient", async () => {
  const { at, run } = staged('say("Low.")');
  await run();
  appendFileSync(at("patient.cjs"), "\n");
  await expect(run()).rejects.toThrow('a change to the patient "p"');
});
