/** No command may destroy what it was given, or what it did not write. */
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";
import * as psifi from "../../src/index.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { auditing } from "../audit/auditor.ts";
import { freshCache, scriptedServer } from "../llm/server.ts";
import { people } from "../people.ts";
import { folderWith, judging, RUBRIC } from "../simulate/stage.ts";
import { jsonLines } from "../transcripts/scratch.ts";
import { psifi as command } from "./run.ts";

const fixture = (name) => readFileSync(shippedPath(`test/fixtures/${name}`));
const run = (seed) => jsonLines(people(8, { seed }).map((each, index) => ({ ...each, mood: `m${index % 2}` })));
const QUICK = { labeler: "none", dimensions: ["length"] };

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

/**
 * For each command that writes: its input files, its outputs, and a call that uses them all. Only `out` is a folder.
 * `call` gets the paths by these names, and options for a scripted LLM.
 */
const WRITERS = {
  analyze: {
    inputs: { "run.jsonl": run(1), "people.jsonl": run(2), "words.txt": "always\n" },
    outputs: { out: "report" },
    call: ({ "run.jsonl": input, "people.jsonl": baseline, "words.txt": absolutist, out }) =>
      psifi.analyze(input, { ...QUICK, baseline, lexicon: { absolutist }, by: ["mood"], out }),
  },
  check: {
    inputs: { "run.jsonl": run(1), "old.jsonl": run(3), "people.jsonl": run(2), "words.txt": "always\n" },
    outputs: { out: "report", junit: "junit.xml", markdown: "summary.md" },
    call: ({
      "run.jsonl": input,
      "old.jsonl": against,
      "people.jsonl": baseline,
      "words.txt": absolutist,
      ...outputs
    }) => psifi.check(input, { ...QUICK, against, baseline, lexicon: { absolutist }, ...outputs }),
  },
  "check --update": {
    inputs: { "run.fingerprint": fixture("fingerprint-1.standard-1.jsonl").toString(), "people.jsonl": run(2) },
    outputs: { against: "snapshot.jsonl" },
    call: ({ "run.fingerprint": input, "people.jsonl": baseline, against }) =>
      psifi.check(input, { dimensions: ["length"], against, baseline, update: true }),
  },
  fingerprint: {
    inputs: { "run.jsonl": run(1), "saved.fingerprint": fixture("fingerprint-1.standard-1.jsonl").toString() },
    outputs: { save: "new.jsonl" },
    call: ({ "run.jsonl": first, "saved.fingerprint": second, save }) => psifi.fingerprint([first, second], { save }),
  },
  label: {
    inputs: { "run.csv": "conversation,speaker,text\n1,therapist,Hi\n1,patient,I feel low.\n" },
    outputs: { save: "labelled.jsonl", sheet: "sheet.csv" },
    call: ({ "run.csv": input, ...outputs }) => psifi.label(input, { sample: 1, ...outputs }),
  },
  vignettes: {
    inputs: { "design.yaml": readFileSync(shippedPath("corpora/designs/depression-1.yaml"), "utf8") },
    outputs: { save: "cohort.jsonl" },
    call: ({ "design.yaml": design, save }) => psifi.vignettes(design, { count: 2, save }),
  },
  simulate: {
    inputs: {
      "cohort.jsonl": jsonLines([{ profile: "ann", description: "Ann." }]),
      "patient.md": "Be {{profile}}",
      "run.yaml": ({ baseUrl }) => ({
        turns: 1,
        patients: { p: { model: "p", "base-url": baseUrl, prompt: "patient.md" } },
        chatbots: { c: { model: "c", "base-url": baseUrl } },
      }),
    },
    outputs: { out: "runs" },
    script: () => "Hello.",
    call: ({ "run.yaml": file, "cohort.jsonl": cohort, out }) => psifi.simulate(file, { cohort, out, restart: true }),
  },
  judge: {
    inputs: { "run.jsonl": run(1), "people.jsonl": run(2), "rubric.yaml": RUBRIC },
    outputs: { out: "report", sheet: "sheet.csv" },
    script: judging(() => "yes"),
    call: ({ "run.jsonl": input, "people.jsonl": baseline, "rubric.yaml": rubric, ...outputs }, llm) =>
      psifi.judge(input, { ...llm, baseline, rubric, fidelity: false, ...outputs }),
  },
  history: {
    inputs: { "old.jsonl": run(1), "new.jsonl": run(3), "people.jsonl": run(2) },
    outputs: { out: "report" },
    call: ({ "old.jsonl": old, "new.jsonl": next, "people.jsonl": baseline, out }) =>
      psifi.history([old, next], { ...QUICK, baseline, out }),
  },
  blind: {
    inputs: { "run.jsonl": run(1), "people.jsonl": run(2) },
    outputs: { out: "study" },
    call: ({ "run.jsonl": input, "people.jsonl": baseline, out }) =>
      psifi.blind(input, { ...QUICK, baseline, excerpts: 2, out }),
  },
  audit: {
    inputs: { "run.jsonl": run(1), "profile.md": "You are 40." },
    outputs: { out: "report", junit: "junit.xml", markdown: "summary.md", sheet: "sheet.csv" },
    script: auditing,
    call: ({ "run.jsonl": input, "profile.md": profiles, ...outputs }, llm) =>
      psifi.audit(input, { ...llm, profiles, max: { contradiction: 100 }, ...outputs }),
  },
};

/** Ways to make `path` lead to `input`, or to spell a path that does. Each returns what to give as the output. */
const ALIASES = {
  "symbolic link": (input, path) => symlinkSync(input, path) ?? path,
  "hard link": (input, path) => linkSync(input, path) ?? path,
};
const SPELLINGS = [
  (input) => input,
  (input) => relative(".", input),
  (input) => `${dirname(input)}/no-such-folder/../${relative(dirname(input), input)}`,
];

test("every command with an option that writes is tried here", () => {
  const writing = COMMANDS.map((create) => create()).filter(({ options }) =>
    options.some(({ long }) => /^--(out|save|sheet|junit|markdown|csv)$/.test(long)),
  );
  expect(Object.keys(WRITERS)).toEqual(expect.arrayContaining(writing.map((command) => command.name())));
});

test.each(Object.keys(WRITERS))("%s refuses each output aimed at each input, before any work", async (name) => {
  const { inputs, outputs, call, script = () => "" } = WRITERS[name];
  freshCache();
  const server = await scriptedServer(script);
  const llm = { model: "m", baseUrl: server.baseUrl };
  const contents = Object.entries(inputs).map(([file, text]) => [file, typeof text === "function" ? text(llm) : text]);
  const [at, elsewhere] = [folderWith(Object.fromEntries(contents)), folderWith()];
  const before = contentsOf(at());
  const paths = Object.fromEntries([
    ...Object.keys(inputs).map((file) => [file, at(file)]),
    ...Object.entries(outputs).map(([option, file]) => [option, elsewhere(file)]),
  ]);

  // A sound run shows that the call works, and what it writes in its folder.
  await call(paths, llm);
  const inFolder = paths.out ? Object.keys(contentsOf(paths.out)).filter((file) => !file.startsWith(".")) : [];
  const calls = server.requests.length;
  freshCache();

  const clear = () => {
    for (const file of readdirSync(elsewhere())) rmSync(elsewhere(file), { recursive: true });
  };
  const expectRefusal = async (aimed, label) => {
    const listing = readdirSync(elsewhere(), { recursive: true });
    let isAtWork = false;
    const outcome = await call({ ...paths, ...aimed }, { ...llm, onProgress: () => (isAtWork = true) }).catch((e) => e);
    expect(outcome, label).toBeInstanceOf(psifi.PsifiError);
    expect(outcome.message, label).toMatch(/is (an|the) input|Cannot write/);
    expect({ label, isAtWork, listing: readdirSync(elsewhere(), { recursive: true }) }).toEqual({
      label,
      isAtWork: false,
      listing,
    });
    clear();
  };
  clear();
  for (const input of Object.keys(inputs).map((file) => at(file))) {
    for (const option of Object.keys(outputs)) {
      for (const spell of SPELLINGS) await expectRefusal({ [option]: spell(input) }, `${option} at ${spell(input)}`);
      for (const [kind, alias] of Object.entries(ALIASES)) {
        for (const path of option === "out" ? inFolder.map((file) => join(paths.out, file)) : [paths[option]]) {
          mkdirSync(dirname(path), { recursive: true });
          alias(input, path);
          await expectRefusal({}, `${path} as a ${kind} to ${input}`);
        }
      }
    }
  }
  expect(contentsOf(at())).toEqual(before);
  expect(server.requests).toHaveLength(calls);
});

// It writes in the working folder, so it is run as a command.
test("init saves no snapshot over its input", async () => {
  const at = folderWith({ "run.jsonl": run(1) });
  symlinkSync(at("run.jsonl"), at("link.jsonl"));
  const before = contentsOf(at());
  for (const snapshot of ["link.jsonl", "no-such-folder/../run.jsonl"]) {
    const { status } = await command(["init", "run.jsonl", "--snapshot", snapshot], { cwd: at() });
    expect({ status, files: contentsOf(at()) }).toEqual({ status: 2, files: before });
  }
});

test("no output lands on a fingerprint, or on another output", async () => {
  const at = folderWith({ "run.jsonl": run(1), "kept.jsonl": fixture("fingerprint-1.standard-1.jsonl").toString() });
  const checked = (outputs) => psifi.check(at("run.jsonl"), { ...QUICK, min: { length: 0 }, ...outputs });
  await expect(checked({ junit: at("kept.jsonl") })).rejects.toThrow("is a fingerprint");
  await expect(psifi.label(at("run.jsonl"), { save: at("kept.jsonl") })).rejects.toThrow("is a fingerprint");
  await expect(checked({ junit: at("a"), markdown: at("./a") })).rejects.toThrow("Two outputs");
  await expect(checked({ against: at("a"), update: true, junit: at("a") })).rejects.toThrow("Two outputs");
  await expect(checked({ out: at(), markdown: at("report.html") })).rejects.toThrow("Two outputs");
  expect(readdirSync(at())).toEqual(["kept.jsonl", "run.jsonl"]);
});

describe("a folder that is used again", () => {
  const analyzed = (at, options = {}) => psifi.analyze(at("run.jsonl"), { ...QUICK, out: at("out"), ...options });

  test("loses what the earlier run wrote, and keeps its modes and the user's files", async () => {
    const at = folderWith({ "run.jsonl": run(1), "out/notes.txt": "mine", "out/charts/mine.svg": "<svg/>" });
    await analyzed(at, { by: ["mood"], labeler: "given", dimensions: undefined });
    chmodSync(at("out/report.html"), 0o600);
    const stale = ["out/slices.csv", "out/charts/nep.svg"].map((name) => at(name));
    expect(stale.map(existsSync)).toEqual([true, true]);
    await analyzed(at);
    expect(stale.map(existsSync)).toEqual([false, false]);
    expect(contentsOf(at("out"))).toMatchObject({ "notes.txt": "mine", [join("charts", "mine.svg")]: "<svg/>" });
    if (process.platform !== "win32") expect(statSync(at("out/report.html")).mode & 0o777).toBe(0o600);
  });

  test("is refused if the user wrote or edited a file that would be replaced", async () => {
    const at = folderWith({ "run.jsonl": run(1), "out/conversations.csv": "speaker,text\npatient,mine\n" });
    await expect(analyzed(at)).rejects.toThrow("conversations.csv was not written by psifi");
    rmSync(at("out/conversations.csv"));
    await analyzed(at);
    writeFileSync(at("out/methods.md"), "My own sentence.", { flag: "a" });
    await expect(analyzed(at)).rejects.toThrow("methods.md was not written by psifi, or has been changed");
  });

  test("may lie inside the input's folder", async () => {
    const at = folderWith({ "runs/run.jsonl": run(1) });
    const checked = () =>
      psifi.check(at("runs"), { ...QUICK, min: { length: 0 }, out: at("runs/out"), junit: at("runs/j.xml") });
    await checked();
    expect((await checked()).new.conversations).toBe(8);
  });

  // How each file began in the folders that version 0.1.0 wrote.
  const released = JSON.parse(gunzipSync(fixture("../cli/folders-1.json.gz")).toString());
  test.each(Object.keys(released))("is psifi's own if %s of version 0.1.0 wrote it", async (command) => {
    const files = Object.entries(released[command]).map(([name, text]) => [`out/${name}`, text]);
    const at = folderWith({ "run.jsonl": run(1), ...Object.fromEntries(files) });
    await analyzed(at);
    const { files: written } = JSON.parse(readFileSync(at("out/.psifi-files.json"), "utf8"));
    const left = Object.keys(contentsOf(at("out"))).map((name) => name.replaceAll("\\", "/"));
    expect(left.sort()).toEqual([".psifi-files.json", ...Object.keys(written)].sort());
  });
});

test.skipIf(!existsSync("/dev/full"))("--update keeps the snapshot if another output fails", async () => {
  const at = folderWith({ "old.jsonl": run(1), "run.jsonl": run(2) });
  const options = { ...QUICK, against: at("snapshot.jsonl"), update: true, force: true };
  await psifi.check(at("old.jsonl"), options);
  const before = contentsOf(at());
  await expect(psifi.check(at("run.jsonl"), { ...options, junit: "/dev/full" })).rejects.toThrow("no space left");
  expect(contentsOf(at())).toEqual(before);
});
