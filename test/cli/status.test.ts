/** What a CI job sees when something goes wrong around a command: its exit status, its log and its JUnit file. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { AGAINST_PEOPLE, people, setting } from "../people.ts";
import { jsonLines, scratch } from "../transcripts/scratch.ts";
import { MAIN, psifi } from "./run.ts";

const { folder: cwd, save } = scratch();
const read = (name) => readFileSync(join(cwd, name), "utf8");
save("run.jsonl", jsonLines(people(8)));
const PASSING = "check run.jsonl --labeler none --min length=0";
const PASSED_BEFORE = '<?xml version="1.0"?>\n<testsuites name="psifi" tests="1" failures="0" errors="0"/>';

/** Runs a line of shell, in which `psifi` is the built command. */
function shell(line) {
  const script = `psifi() { "${process.execPath}" "${MAIN}" "$@"; }; ${line}`;
  return new Promise((resolve) =>
    execFile("bash", ["-c", script], { cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

describe.skipIf(!existsSync("/dev/full"))("in a shell", () => {
  test.each([
    ["an unset variable", `${PASSING} --against "$UNSET"`, /--against is empty/],
    ["a bad flag before --junit", `${PASSING} --alpha x`, /must be a number/],
    ["a missing input", "check missing.jsonl --min length=0", /no such file/],
    ["a full disk under the output", `${PASSING} >/dev/full`, /standard output: no space left/],
  ])("%s exits 2, and no passing JUnit file stays", async (_, line, message) => {
    save("junit.xml", PASSED_BEFORE);
    const { status, stderr } = await shell(`psifi ${line} --junit junit.xml`);
    expect(status).toBe(2);
    expect(stderr).toMatch(message);
    expect(read("junit.xml")).toMatch(/tests="1" failures="0" errors="1"/);
    expect(read("junit.xml")).toMatch(message);
  });

  test.each([`${PASSING} --json`, "label run.jsonl"])("%s exits 2 if its output is cut short", async (line) => {
    const { status, stderr } = await shell(`trap "" XFSZ; ulimit -f 1; psifi ${line} >cut.json`);
    expect(status).toBe(2);
    expect(stderr).toMatch(/^psifi: Cannot write the standard output: file too large/);
  });

  test("a standard error that cannot be written changes no status", async () => {
    const lines = [`${PASSING} --out report`, "check missing.jsonl --min length=0"];
    const runs = await Promise.all(lines.map((line) => shell(`psifi ${line} 2>/dev/full`)));
    expect(runs.map(({ status }) => status)).toEqual([0, 2]);
  });

  test("standard input is an input too", async () => {
    const before = read("run.jsonl");
    expect((await shell("psifi label - --save run.jsonl <run.jsonl")).stderr).toMatch(/run.jsonl is the input -/);
    expect(read("run.jsonl")).toBe(before);
  });
});

test("a closed standard error changes no status", async () => {
  const child = spawn(process.execPath, [MAIN, ...PASSING.split(" "), "--out", "closed"], { cwd });
  child.stderr.destroy();
  child.stdout.resume();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test.each([
  ["analyze", "run.jsonl", "--out", ""],
  ["analyze", "run.jsonl", "--config", ""],
  ["analyze", "run.jsonl", "--lexicon", "absolutist="],
  ["analyze", "run.jsonl", ""],
  ["corpus", "get", "annomi", "--from", ""],
])("an empty name is an error: %s %s %s", async (...args) => {
  const { status, stderr } = await psifi(args, { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/is empty/);
});

test("a check's statistics leave room for Ctrl-C to be heard", async () => {
  let [steps, pauses, isPaused] = [0, 0, true];
  const onProgress = (task) => {
    if (task !== "Testing") return;
    steps++;
    pauses += Number(isPaused);
    isPaused = false;
    setImmediate(() => (isPaused = true));
  };
  await check(setting("new", people(8)), { ...AGAINST_PEOPLE, against: setting("old", people(9)), onProgress });
  expect(steps).toBeGreaterThan(30);
  expect(pauses).toBe(steps);
});

test("names cannot start a line or carry an escape code, in the terminal or a CSV file", async () => {
  const hostile = (name) => `${name}\n::error::x\x1b[2J\r##[group]`;
  const named = (count, model) =>
    people(count).map((each, index) => ({ ...each, id: hostile(index), profile: hostile(index), model, mood: model }));
  save("a.jsonl", jsonLines([...named(9, hostile("m")), ...named(1, hostile("m"))]));
  save("b.jsonl", jsonLines([...named(8, hostile("m")), ...named(8, hostile("n"))]));
  const lines = [
    "analyze a.jsonl --by mood --out names",
    "inspect a.jsonl",
    "fingerprint a.jsonl --save names.jsonl",
    "check a.jsonl --against b.jsonl --dimensions length",
    "check b.jsonl --min length=0",
  ];
  const runs = lines.map((line) => psifi([...line.split(" "), "--setting-by", "model"], { cwd }));
  const printed = (await Promise.all(runs)).map(({ stdout, stderr }) => stdout + stderr);
  const tables = ["conversations", "leaderboard", "turns", "slices"].map((name) => read(`names/${name}.csv`));
  for (const text of [...printed, ...tables]) {
    expect(text).toContain("error::x");
    expect(text).not.toMatch(/^\s*::|##\[/m);
    expect([...text].filter((character) => character < " " && character !== "\n")).toEqual([]);
  }
});
