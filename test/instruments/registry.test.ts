import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { findInstrument } from "../../src/instruments/registry.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { psifi } from "../cli/run.ts";
import { scratch } from "../transcripts/scratch.ts";

const { folder } = scratch();
const fixture = (name) => shippedPath(`test/fixtures/${name}`);
const [TRANSCRIPTS, SNAPSHOT] = ["transcripts-1.jsonl", "fingerprint-1.standard-1.jsonl"].map(fixture);

test("a plain name is the pinned version or else the newest, and a versioned name is itself", () => {
  const list = ["a-b-1", "a-2", "a-1"].map((version) => ({ version }));
  const found = (name, pinned) => findInstrument(list, name, pinned)?.version;
  expect([found("a"), found("a-1"), found("a", ["a-1"]), found("a-2", ["a-1"]), found("a-b"), found("a-3")]).toEqual([
    "a-2",
    "a-1",
    "a-1",
    "a-2",
    "a-b-1",
    undefined,
  ]);
});

describe("in a later psifi, with a new labeler, new habits and a method with a sixth dimension", () => {
  /** For each list in the registry, the one file that goes at its head. */
  const ADDED = {
    LABELERS: `export default { version: "builtin-99", labelSets: ["nep", "valence"],
      label: (turns) => turns.map(() => ({ nep: "change", valence: "positive" })) };`,
    HABIT_COUNTERS: `import { habits2 } from "./habits/habits-2.js";
      export default { ...habits2, version: "habits-99", count: (turns) => ({ ...habits2.count(turns), roleBreak: turns.map(() => 1) }) };`,
    METHODS: `import { standard1 } from "./methods/standard.js";
      const sixth = { title: "Sixth", hint: "", heading: "The sixth", term: "", lead: "", formula: "It is 42.", restsOn: [],
        tally: () => ({ count() {}, score: () => 42 }), describe: () => ({}), statistics: () => [] };
      export default { ...standard1, version: "standard-99", keeps: [], dimensions: { ...standard1.dimensions, sixth } };`,
  };
  const copy = join(folder, "later");
  const later = (...args) =>
    execFileSync(process.execPath, [join(copy, "dist/cli/program.js"), ...args], { encoding: "utf8", stdio: "pipe" });

  beforeAll(() => {
    mkdirSync(copy);
    cpSync(shippedPath("dist"), join(copy, "dist"), { recursive: true });
    cpSync(shippedPath("package.json"), join(copy, "package.json"));
    for (const name of ["corpora", "lexicons", "node_modules"])
      symlinkSync(shippedPath(name), join(copy, name), "junction");
    const registry = join(copy, "dist/instruments/registry.js");
    for (const [list, code] of Object.entries(ADDED)) {
      writeFileSync(join(registry, "..", `${list}.js`), code);
      const line = `import new${list} from "./${list}.js"; $&new${list}, `;
      writeFileSync(registry, readFileSync(registry, "utf8").replace(`export const ${list} = [`, line));
    }
  });

  test("they are the defaults, and the tables follow", () => {
    const out = join(folder, "report");
    const result = JSON.parse(later("analyze", TRANSCRIPTS, "--baseline", TRANSCRIPTS, "--json", "--out", out));
    expect(result.signature).toMatch(/method:standard-99.*labeler:builtin-99\|habits:habits-99/);
    const { overall, ...dimensions } = result.settings[0].scores;
    expect([dimensions.sixth.value, overall.value]).toEqual([42, expect.closeTo((500 + 42) / 6, 6)]);
    const shows = {
      "report.html": "The sixth",
      "leaderboard.csv": "sixth_low",
      "leaderboard.tex": "Sixth",
      "methods.md": "It is 42.",
    };
    for (const [file, text] of Object.entries(shows)) expect(readFileSync(join(out, file), "utf8")).toContain(text);
  });

  test.each([
    ["check", TRANSCRIPTS, "--against", SNAPSHOT],
    ["check", TRANSCRIPTS, "--against", SNAPSHOT, "--method", "standard", "--labeler", "builtin"],
    ["analyze", SNAPSHOT, "--out", join(folder, "stored")],
  ])("%s gives a released snapshot the same verdict and figures", async (...args) => {
    expect(later(...args, "--json")).toBe((await psifi([...args, "--json"])).stdout);
  });

  test.each([
    ["habits:habits-1", "habits:habits-99", /habits-1 and the new run's by habits-99/],
    ["labeler:builtin-1", "labeler:builtin-99", /Cannot test nep in the new run/],
  ])("a check of %s against %s exits 2", (released, added, message) => {
    const other = join(folder, "other.jsonl");
    writeFileSync(other, readFileSync(SNAPSHOT, "utf8").replace(released, added));
    expect(() => later("check", other, "--against", SNAPSHOT)).toThrow(
      expect.objectContaining({ status: 2, stderr: expect.stringMatching(message) }),
    );
  });
});
