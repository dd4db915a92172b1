import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { people } from "../people.ts";
import { jsonLines, scratch } from "../transcripts/scratch.ts";
import { MAIN, psifi } from "./run.ts";

const { folder: cwd, save } = scratch();
const run = (line, input?) => psifi(line.split(" "), { cwd, input });
const read = (name) => readFileSync(join(cwd, name), "utf8");
save("old.jsonl", jsonLines(people(12)));
save("wordy.jsonl", jsonLines(people(12, { words: 150 })));
save("empty.jsonl", "");
save("broken.jsonl", `${jsonLines(people(2))}{"messages": [\n${jsonLines(people(5))}`);

describe("analyze", () => {
  test("prints the leaderboard, and writes a new dated folder", async () => {
    const { status, stdout } = await run("analyze wordy.jsonl brief=old.jsonl");
    expect(status).toBe(0);
    expect(stdout).toMatch(/1~? +brief +12 +\d\d\.\d ±/);
    expect(stdout).toContain("method:standard-2|");
    expect(existsSync(join(cwd, /Report: (reports.\d{4}-\d\d-\d\d.*)/.exec(stdout)[1]))).toBe(true);
  });

  test("gives the same bytes on two threads, prints only the result under --json, and leaves other files alone", async () => {
    save("first/notes.txt", "mine");
    const runs = ["first --jobs 1", "second --jobs 2"].map((options) =>
      run(`analyze old.jsonl --json --out ${options}`),
    );
    const [first] = await Promise.all(runs);
    expect(JSON.parse(first.stdout)).toEqual(JSON.parse(read("first/result.json")));
    for (const name of ["result.json", "report.html"]) expect(read(`first/${name}`)).toBe(read(`second/${name}`));
    expect(read("first/notes.txt")).toBe("mine");
  });

  test("gives the same bytes on any number of threads", async () => {
    const conversations = people(300).map((each) => ({ ...each, padding: "x".repeat(50_000) }));
    save("large.jsonl", jsonLines(conversations));
    await Promise.all([1, 3].map((jobs) => run(`analyze large.jsonl --jobs ${jobs} --out jobs-${jobs}`)));
    for (const name of ["result.json", "report.html"]) expect(read(`jobs-1/${name}`)).toBe(read(`jobs-3/${name}`));

    save("large.jsonl", `${jsonLines(conversations)}{"messages": [\n${jsonLines(conversations)}oops`);
    expect((await run("analyze large.jsonl --jobs 3")).stderr).toMatch(/^psifi: large.jsonl:301: /);
  });
});

test("check exits 0, 1 or 2", async () => {
  const lines = [
    "old.jsonl --against wordy.jsonl --dimensions length",
    "wordy.jsonl --against old.jsonl",
    "old.jsonl --max role-break=1% --min overall=99.9",
    "old.jsonl --against old.jsonl --labeler none",
  ];
  const runs = await Promise.all(lines.map((line) => run(`check ${line}`)));
  expect(runs.map(({ status }) => status)).toEqual([0, 1, 1, 2]);
  expect(runs[1].stdout).toMatch(/Length .* regressed/);
});

test("inspect reads standard input, and keeps escape codes out of the terminal", async () => {
  const record = {
    id: "\x1b[2J",
    messages: [
      { role: "system", content: "Be sad." },
      { role: "Client", content: "\x1b[31mHello" },
      { role: "therapist", content: "Hi" },
    ],
  };
  const { stdout } = await run("inspect -", jsonLines([record]));
  expect(stdout).toContain("1 conversation, 1 patient turn");
  expect(stdout).toMatch(/Dropped +system messages \(1\)/);
  expect(stdout).toContain("patient: \\u001b[31mHello");
  expect(stdout).not.toContain("\x1b");
});

test.each([
  ["analyze empty.jsonl", /empty/],
  ["analyze broken.jsonl", /broken.jsonl:3: /],
  ["analyze missing.jsonl", /missing.jsonl/],
  ["analyze old.jsonl old=wordy.jsonl", /NAME=PATH/],
  ["analyze old.jsonl --turns many", /whole number/],
  ["analyze old.jsonl --out old.jsonl", /Cannot write/],
  ["fingerprint old.jsonl", /--save FILE/],
  ["fingerprint old.jsonl --save wordy.jsonl", /not a fingerprint/],
  ["analyse old.jsonl", /Did you mean analyze/],
])("%s exits 2 with a message", async (line, message) => {
  const { status, stdout, stderr } = await run(line);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/unexpected fault|\n +at /);
});

test("--skip-invalid counts what it passed over", async () => {
  const { stdout } = await run("check broken.jsonl --skip-invalid --min length=1 --json");
  expect(JSON.parse(stdout).new).toMatchObject({ conversations: 7, skippedRecords: 1 });
});

describe("psifi.yaml", () => {
  test("a section wins over shared keys, and a flag over both", async () => {
    const project = join(
      save(
        "project/psifi.yaml",
        "turns: 3\nseed: 1\nnote: shared\ncheck:\n  seed: 2\n  dimensions: [length]\n  min: {length: 1}\n",
      ),
      "..",
    );
    const { stdout } = await psifi(["check", "../old.jsonl", "--note", "flag", "--min", "overall=2", "--json"], {
      cwd: project,
    });
    expect(JSON.parse(stdout)).toMatchObject({
      note: "flag",
      options: { turns: 3, seed: 2, dimensions: ["length"] },
      limits: expect.arrayContaining([
        expect.objectContaining({ name: "overall", limit: 2 }),
        expect.objectContaining({ name: "length", limit: 1 }),
      ]),
    });
  });

  test.each([
    ["turn: 3", /no option "turn"/],
    ["turns: lots", /"turns" is invalid/],
    ["analyze:\n  against: x", /analyze: there is no option "against"/],
    ["turns: [", /bad.yaml: /],
  ])("%j is refused", async (text, message) => {
    save("bad.yaml", text);
    expect((await run("analyze old.jsonl --config bad.yaml")).stderr).toMatch(message);
  });
});

test.skipIf(process.platform === "win32")("Ctrl-C during a write leaves the old file and no draft", async () => {
  save("many.jsonl", jsonLines(people(4000, { turns: 40, words: 2 })));
  await run("fingerprint old.jsonl --save saved/print.jsonl.gz");
  const before = read("saved/print.jsonl.gz");
  const child = spawn(
    process.execPath,
    [MAIN, "fingerprint", "many.jsonl", "--labeler", "none", "--save", "saved/print.jsonl.gz"],
    { cwd },
  );
  const watcher = watch(join(cwd, "saved"), () => child.kill("SIGINT"));
  const [status] = await once(child, "exit");
  watcher.close();
  expect(status).toBe(130);
  expect(readdirSync(join(cwd, "saved"))).toEqual(["print.jsonl.gz"]);
  expect(read("saved/print.jsonl.gz")).toBe(before);
});
