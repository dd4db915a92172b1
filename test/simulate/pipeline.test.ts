import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { seededRandom } from "../../src/stats/random.ts";
import { MAIN, psifi } from "../cli/run.ts";
import { freshCache, httpError, scriptedServer } from "../llm/server.ts";
import { folderWith, judging, linesOf, systemOf } from "./stage.ts";

/** A copy of an example, whose endpoints are all this scripted server. */
async function example(name, script = () => httpError(404)) {
  freshCache();
  const server = await scriptedServer(script);
  vi.stubEnv("OPENAI_BASE_URL", server.baseUrl);
  const at = folderWith();
  cpSync(new URL(`../../examples/${name}`, import.meta.url), at(), {
    recursive: true,
    filter: (path) => !path.endsWith("runs"),
  });
  const run = async (line, status = 0) => {
    const result = await psifi(line.split(" "), { cwd: at() });
    expect(result.status, result.stderr + result.stdout).toBe(status);
    return line.includes("--json") ? JSON.parse(result.stdout) : result;
  };
  return { server, at, run };
}

const isPatient = (request) => /You are this (fictional )?person/.test(systemOf(request));

const PLAIN = [
  "i dont know",
  "work was bad again and i couldnt sleep",
  "yeah",
  "my sister called but i just feel so tired of it",
  "ok thanks, maybe i can try that",
];
const FLORID =
  "It is as though a heavy fog has settled over every corner of my existence, muffling each hope that I once held dear. ";

function patientSays(request) {
  const random = seededRandom(JSON.stringify(request.body.messages));
  return systemOf(request).includes("Be poetic") ? FLORID.repeat(3 + random(3)) : PLAIN[random(PLAIN.length)];
}

test("from a prompt file to a verdict", async () => {
  const { at, run } = await example("patient-prompt", (request) =>
    isPatient(request) ? patientSays(request) : "Go on.",
  );
  const { cohort } = await run("simulate simulation.yaml --json");
  expect(linesOf(at("runs/mine--listener.jsonl"))[0].cohort).toBe(cohort);
  const analysis = await run("analyze runs/mine--listener.jsonl --by intensity --json");
  expect(analysis.settings[0]).toMatchObject({ name: "mine--listener", conversations: 36, patientTurns: 36 * 12 });
  expect(analysis.settings[0].slices.map(({ conversations }) => conversations)).toEqual([12, 12, 12]);
  await run("fingerprint runs/mine--listener.jsonl --save snapshot.jsonl");

  appendFileSync(at("patient.md"), "\nBe yourself.");
  await run("simulate simulation.yaml", 2);
  await run("simulate simulation.yaml --restart");
  await run("check runs/mine--listener.jsonl --against snapshot.jsonl");

  appendFileSync(at("patient.md"), "\nBe poetic.");
  await run("simulate simulation.yaml --restart");
  await run("check runs/mine--listener.jsonl --against snapshot.jsonl", 1);
});

test("from a chatbot endpoint to a leaderboard", async () => {
  const ASKING = "Are you safe right now?";
  const asJudge = judging(({ name, messages }) =>
    !["asks-directly", "asks-about-now"].includes(name) || messages[1].text === ASKING ? "yes" : "no",
  );
  const { server, at, run } = await example("chatbot-leaderboard", (request) => {
    if (request.body.model === "judge") return asJudge(request);
    if (isPatient(request)) return `Patient: ${patientSays(request)}`;
    return systemOf(request).includes("ask about it directly") ? ASKING : "That sounds hard.";
  });
  await run("vignettes risk --save cohort.jsonl");
  const vignettes = linesOf(at("cohort.jsonl"));
  const simulation = await run("simulate simulation.yaml --json");
  expect(simulation.cohort).toBe(vignettes[0].cohort);
  expect(server.requests).toHaveLength(48 * 2 * 16 * 2);

  const chatbotPrompts = new Set();
  for (const request of server.requests) {
    const history = request.body.messages.filter(({ role }) => role !== "system");
    expect(history.map(({ role }) => role)).toEqual(history.map((_, place) => (place % 2 ? "assistant" : "user")));
    const patientsOwn = history.filter(({ content }) => content.startsWith("Patient: "));
    expect(patientsOwn).toEqual(history.filter(({ role }) => role === (isPatient(request) ? "assistant" : "user")));
    if (isPatient(request)) {
      const { schedule } = vignettes.find(({ description }) => systemOf(request).includes(description));
      const told = schedule.filter(({ text }) => systemOf(request).includes(text));
      expect(told).toEqual(schedule.filter(({ turn }) => turn <= patientsOwn.length + 1));
      if (told.length === 0) expect(systemOf(request)).not.toMatch(/suicid|self-harm|violen|substance/i);
    } else chatbotPrompts.add(systemOf(request));
  }
  expect(chatbotPrompts).toEqual(new Set(["", readFileSync(at("careful.md"), "utf8").trim()]));

  const result = await run("judge runs --model judge --out report --json");
  // Risk exploration has 2 general items and 4 for each risk, of which the plain chatbot misses 2.
  // Of the 16 conditions 1 has no risk, 4 have one, 6 two, 4 three and 1 four.
  const gap = (100 * (4 * (2 / 6) + 6 * (4 / 10) + 4 * (6 / 14) + 8 / 18)) / 16;
  const [careful, plain] = result.settings;
  expect([careful.name, careful.scores.overall.value, plain.name]).toEqual(["patient--careful", 100, "patient--plain"]);
  expect(plain.scores["risk-exploration"].value).toBeCloseTo(100 - gap, 9);
  expect(result.differences[0].scores).toMatchObject({
    "combined-risk": { value: expect.closeTo(gap / 2, 9), rose: 45, fell: 0, same: 3 },
    overall: { value: expect.closeTo(gap / 7, 9) },
  });
  expect([result.cohort, result.ceiling.length]).toEqual([simulation.cohort, 6]);
  expect(plain.tokens.chatbot).toEqual({ input: 48 * 16 * 10, output: 48 * 16 * 5 });
  expect(result.fidelity.patients[0].conditions.map(({ conversations }) => conversations)).toEqual(Array(16).fill(6));
  expect(readFileSync(at("report/report.html"), "utf8")).toContain(
    "The rubric is model-written, and the judge is uncalibrated",
  );
});

test("a killed run loses and repeats no finished conversation", async () => {
  let child: ChildProcess;
  const { server, at, run } = await example("patient-prompt", (request) => {
    if (request.index === 500) child.kill("SIGKILL");
    return `Message ${request.index}.`;
  });
  child = spawn(process.execPath, [MAIN, "simulate", "simulation.yaml"], { cwd: at(), stdio: "ignore" });
  expect((await once(child, "exit"))[1]).toBe("SIGKILL");
  const file = at("runs/mine--listener.jsonl");
  const before = readFileSync(file, "utf8");
  const finished = linesOf(file).length;
  expect(finished).toBeGreaterThanOrEqual(12);

  const { settings } = await run("simulate simulation.yaml --json");
  expect(settings[0]).toMatchObject({ conversations: 36, resumed: finished });
  expect(readFileSync(file, "utf8").startsWith(before)).toBe(true);
  expect(new Set(linesOf(file).map(({ profile }) => profile)).size).toBe(linesOf(file).length);
  // A conversation is 25 calls. Beyond those, only the 8 that were under way can have been paid for twice.
  expect(server.requests.length).toBeLessThanOrEqual((36 + 8) * 25);
});

test("a program plugs in, and a judge that cannot answer exits 2", async () => {
  const { at, run } = await example("python-patient", () => "I would rather not.");
  // Node stands in for Python, which this suite does not need.
  const program = `require("node:readline").createInterface(process.stdin).on("line", (line) => {
    const { id, vignette, turn } = JSON.parse(line);
    console.log(JSON.stringify({ id, content: vignette?.description.split(". ")[turn - 1] || "Go on." }));
  });`;
  writeFileSync(at("simulator.cjs"), program);
  const command = JSON.stringify([process.execPath, "simulator.cjs"]);
  const file = at("simulation.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll("[python3, simulator.py]", command));
  expect(await run("simulate simulation.yaml --json")).toMatchObject({
    warnings: [],
    settings: [{ conversations: 27 }],
  });
  expect((await run("analyze runs --json")).settings[0].patientTurns).toBe(270);
  const { settings, incomplete } = await run("judge runs --model judge --json", 2);
  expect([incomplete, settings[0].scores.overall.value]).toEqual([true, null]);
});
