import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { psifi } from "../cli/run.ts";
import { people } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";

const { folder, save } = scratch();
const demo = (name) =>
  readFileSync(new URL(`../../corpora/demo/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const run = (project, line) => psifi(line.split(" "), { cwd: join(folder, project) });
const read = (path) => readFileSync(join(folder, path), "utf8");
const filesIn = (project) => readdirSync(join(folder, project)).sort();

/** A file a conversation, as a chat API logs it. */
function saveLogs(to, conversations, nameOf) {
  for (const [index, { messages }] of conversations.entries()) {
    save(
      `${to}/${index}.json`,
      JSON.stringify(messages.map(({ role, content }) => ({ role: nameOf(role, index), content }))),
    );
  }
}
const patientAs = (patient, therapist) => (role) => (role === "patient" ? patient : therapist);

test("from a folder of chat logs to a working gate takes init and check", async () => {
  saveLogs("chat/logs", demo("improved"), patientAs("assistant", "user"));
  expect((await run("chat", "init logs")).stderr).toContain("Chose patient: assistant");
  const config = parse(read("chat/psifi.yaml"));
  expect(config).toMatchObject({ patient: "assistant", check: { input: "logs", against: "patient.snapshot.jsonl" } });
  for (const pin of [config.method, config.labeler, config.baseline, ...Object.values(config.lexicon)])
    expect(pin).toMatch(/-\d+$/);
  expect(new Ajv({ allowUnionTypes: true }).validate(JSON.parse(read("chat/.psifi.schema.json")), config)).toBe(true);

  expect((await run("chat", "check")).status).toBe(0);
  saveLogs("chat/logs", demo("regressed"), patientAs("assistant", "user"));
  expect((await run("chat", "check")).status).toBe(1);
});

const QUICK = "--labeler none --dimensions length";

test.each([
  ["user", patientAs("user", "assistant"), { patient: "user" }],
  ["names", (role, index) => (role === "patient" ? `Name ${index}` : "Robin"), { therapist: "robin" }],
])("finds the patient among %s, in logs that lie in the working folder", async (project, nameOf, option) => {
  saveLogs(project, demo("improved"), nameOf);
  expect((await run(project, `init ${QUICK}`)).status).toBe(0);
  expect(parse(read(`${project}/psifi.yaml`))).toMatchObject({ ...option, dimensions: ["length"] });
  expect(JSON.parse((await run(project, "check --json")).stdout)).toMatchObject({
    passed: true,
    new: { conversations: 20 },
  });
});

test.each([
  [
    "unclear",
    people(12).map(({ messages }) => ({
      messages: messages.map((message) => ({ ...message, content: "You and I." })),
    })),
    patientAs("user", "assistant"),
    /Say which is the patient/,
  ],
  ["few", people(2), (role) => role, /Too few|needs/],
])("writes nothing where the logs are %s", async (project, conversations, nameOf, message) => {
  saveLogs(`${project}/logs`, conversations, nameOf);
  expect(await run(project, `init logs ${QUICK} --ci github`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(filesIn(project)).toEqual(["logs"]);
});

test("records the options that it is given, but no header, and replaces nothing", async () => {
  const rows = people(12).flatMap(({ id, messages }) =>
    messages.map(({ role, content }) => `${id},${role},${content}`),
  );
  save("table/run.csv", ["visit,side,said", ...rows].join("\n"));
  save("table/.gitlab-ci.yml", "mine");
  save("table/patient.snapshot.jsonl", "mine");
  const line = `init run.csv --conversation-column visit --speaker-column side --text-column said ${QUICK} --header X-Key=secret --ci gitlab`;
  expect((await run("table", line)).stderr).toMatch(/patient.snapshot.jsonl exists/);
  expect((await run("table", `${line} --snapshot absent/../run.csv`)).stderr).toMatch(/run.csv exists/);

  const { stdout } = await run("table", `${line} --snapshot gate/first.jsonl --json`);
  expect(JSON.parse(stdout)).toMatchObject({
    written: ["psifi.yaml", "gate/first.jsonl", ".psifi.schema.json"],
    kept: [".gitlab-ci.yml"],
  });
  const config = read("table/psifi.yaml");
  expect(config).toContain("speaker-column: side");
  expect(config).not.toContain("secret");
  expect((await run("table", "check")).status).toBe(0);

  expect((await run("table", "init run.csv")).status).toBe(2);
  expect((await run("table", "init --ci github")).stdout).toContain("Wrote .github/workflows/psifi.yml");
  expect(["psifi.yaml", ".gitlab-ci.yml", "patient.snapshot.jsonl"].map((name) => read(`table/${name}`))).toEqual([
    config,
    "mine",
    "mine",
  ]);
});
