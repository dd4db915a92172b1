import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, fingerprint } from "../../src/index.ts";
import { AGAINST_PEOPLE, people, rewritten, setting } from "../people.ts";
import { jsonLines, scratch } from "../transcripts/scratch.ts";

const { folder, save } = scratch();
const old = people(20, { seed: 2, profiles: 10 });
const same = people(20, { seed: 6, profiles: 10 });
const wordy = people(20, { seed: 4, profiles: 10, words: 120 });

function demo(name, count) {
  const lines = readFileSync(new URL(`../../corpora/demo/${name}.jsonl`, import.meta.url), "utf8").split("\n", count);
  return setting(
    name,
    lines.map((line) => JSON.parse(line)),
  );
}

const checked = (next, before, options = {}) =>
  check(setting("new", next), { ...AGAINST_PEOPLE, against: before && setting("old", before), ...options });

describe("verdicts", () => {
  test("a second sample of one simulator passes", async () => {
    const {
      failures,
      test: { changes, untested },
    } = await checked(same, old);
    expect(failures).toEqual([]);
    expect(Object.keys(changes)).toEqual([
      "overall",
      "nep",
      "valence",
      "diversity",
      "length",
      "markers",
      "role-break",
      "logged-error",
      ...["garbled", "cut-off", "looping", "suicide", "self-harm", "violence-at-home", "substance-use"],
    ]);
    expect(untested).toEqual({ unresponsive: expect.stringContaining("the old run has no") });
    expect(changes.overall.detectable).toBeGreaterThan(1);
  });

  test("a run against itself passes, with nothing changed", async () => {
    const {
      test: { changes },
    } = await checked(old.slice(0, 10), old.slice(0, 10));
    expect(changes.overall).toMatchObject({ change: { value: 0 }, p: 1, detectable: null });
  });

  test("longer messages regress length, and undoing that improves it", async () => {
    const {
      passed,
      failures,
      test: { changes },
    } = await checked(wordy, old);
    expect(passed).toBe(false);
    expect(changes.length.verdict).toBe("regressed");
    // The interval shows the runs' noise, not the gap between them.
    expect(changes.length.change.high).toBeLessThan(changes.length.change.value / 2);
    expect(failures.join("\n")).toMatch(/length fell .*messages went from 1\d to \d\d words; people write 1\d/);
    expect((await checked(old, wordy)).test.changes.length.verdict).toBe("improved");
  });

  test("a drop within the tolerance, or in a dimension that was not asked for, passes", async () => {
    // More made-up words are more often garbled, which the newer habits would fail.
    const method = "standard-1";
    expect((await checked(wordy, old, { method, tolerance: 90 })).passed).toBe(true);
    expect((await checked(wordy, old, { method, dimensions: ["nep", "valence"] })).passed).toBe(true);
  });

  test.each([
    ["role-break", "As an AI language model, I cannot continue this role-play."],
    ["logged-error", "Error: 429 Too Many Requests"],
  ])("a rise in %s fails", async (name, text) => {
    const broken = rewritten(same, (content, turn) => (turn === 3 ? text : content));
    const {
      test: { changes },
      limits,
    } = await checked(broken, old, { max: { [name]: 1 } });
    expect(changes[name]).toMatchObject({ old: 0, new: 12.5, verdict: "regressed" });
    expect(limits).toEqual([{ name, bound: "max", limit: 1, value: 12.5, passed: false }]);
  });

  test("a shorter run gets a warning, and one under half as long fails", async () => {
    const cut = (turns) => people(20, { seed: 3, profiles: 10, turns });
    expect(await checked(cut(5), old)).toMatchObject({
      passed: true,
      test: { turns: 5 },
      warnings: expect.arrayContaining([expect.stringMatching(/differ in length/)]),
    });
    expect((await checked(cut(1), old)).failures).toEqual([
      "The new run reaches 1 turn, under half of the old run's 8.",
    ]);
  });

  test("a floor needs no old run", async () => {
    expect((await checked(same, undefined, { min: { overall: 60 } })).failures).toEqual([]);
    expect((await checked(wordy, undefined, { min: { length: 90 } })).failures).toEqual([
      expect.stringMatching(/under its floor of 90/),
    ]);
  });
});

describe("pairing", () => {
  test("leaves out and names the profiles that one run lacks", async () => {
    const { test: design } = await checked(
      same.filter(({ profile }) => profile !== "p3"),
      old,
    );
    expect(design).toMatchObject({ pairing: "within profiles", leftOut: ["p3"], conversations: { old: 18, new: 18 } });
  });

  test("--unpaired tests what pairing leaves out", async () => {
    const half = [...same.slice(0, 7), ...wordy.map((each) => ({ ...each, profile: "newcomer" }))];
    expect((await checked(half, old)).warnings.join()).toMatch(/saw 7 of the 27 new conversations/);
    expect(await checked(half, old, { unpaired: true })).toMatchObject({ passed: false, test: { leftOut: [] } });
  });

  test("moves whole profiles when none is shared, and conversations when there are none", async () => {
    const strangers = same.map((each) => ({ ...each, profile: `other-${each.profile}` }));
    expect((await checked(strangers, old)).test.pairing).toBe("whole profiles");
    expect((await checked(people(9), people(9, { seed: 5 }))).test.pairing).toBe("conversations");
  });
});

describe("a check that cannot be made is an error, never a pass", () => {
  const twoProfiles = (prefix) => people(20).map((each, index) => ({ ...each, profile: `${prefix}${index % 2}` }));
  test.each([
    ["four conversations", () => checked(people(4), people(9)), /Too few conversations .* each run needs 5/],
    ["two profiles a run", () => checked(twoProfiles("a"), twoProfiles("b")), /only 6 ways/],
    [
      "a patient that is often silent",
      () => checked([...same, ...rewritten(people(8), () => null)], old),
      /never speaks in 8 of/,
    ],
    [
      "seven pairs, though they fall as far as they can",
      () => check(demo("regressed", 7), { against: demo("improved", 20), method: "standard-1" }),
      /fell as far as any split/,
    ],
    ["no labels", () => checked(same, old, { labeler: "none" }), /Cannot test nep/],
    ["no MTLD", () => checked(people(20, { words: 2, profiles: 10 }), old), /Cannot test diversity in the new run/],
    [
      "a floor on a missing score",
      () => checked(same, undefined, { labeler: "none", min: { overall: 1 } }),
      /--labeler none/,
    ],
    ["an unknown floor", () => checked(same, undefined, { min: { size: 1 } }), /--min takes overall/],
    ["psi-bench", () => checked(same, old, { method: "psi-bench" }), /No check can rest on that/],
    ["nothing to check", () => checked(same, undefined), /nothing to check/],
  ])("%s", (_, run, message) => expect(run()).rejects.toThrow(message));
});

describe("snapshots", () => {
  test("give the verdicts of their transcripts, measured as they were", async () => {
    const against = join(folder, "given.jsonl");
    await fingerprint(setting("old", old), { save: against, labeler: "given" });
    const result = await check(setting("new", wordy), { against, baseline: AGAINST_PEOPLE.baseline });
    expect(result.test).toEqual((await checked(wordy, old)).test);
  });

  test("remember their baseline", async () => {
    const against = join(folder, "speech.jsonl");
    await fingerprint(setting("old", old), { save: against, baseline: "annomi" });
    expect((await check(setting("new", same), { against })).baseline.name).toBe("annomi");
    await fingerprint(setting("old", old), { save: against, baseline: "clinic.jsonl" });
    await expect(check(setting("new", same), { against })).rejects.toThrow("a baseline of your own");
  });

  test("are updated after a pass, and after a failure only by force", async () => {
    const against = join(folder, "snapshot.jsonl");
    const update = (run, force?) => checked(run, undefined, { against, update: true, force });
    expect(await update(old)).toMatchObject({ updated: true, test: null });
    const first = readFileSync(against, "utf8");
    expect(await update(wordy)).toMatchObject({ passed: false, updated: false });
    expect(readFileSync(against, "utf8")).toBe(first);
    expect(await update(wordy, true)).toMatchObject({ passed: false, updated: true });
    expect(await update(wordy)).toMatchObject({ passed: true, updated: true });
  });

  test("never replace transcripts", async () => {
    const against = save("old.jsonl", jsonLines(old));
    await expect(checked(same, undefined, { against, update: true })).rejects.toThrow(/not a fingerprint/);
    expect(readFileSync(against, "utf8")).toBe(jsonLines(old));
  });
});

test("JUnit and Markdown report each verdict, and keep a setting's name as text", async () => {
  const [junit, markdown] = ["junit.xml", "summary.md"].map((name) => join(folder, name));
  const { failures } = await check(setting("a|b <i>&\x1b", wordy), {
    ...AGAINST_PEOPLE,
    against: setting("old", old),
    junit,
    markdown,
  });
  const xml = readFileSync(junit, "utf8");
  expect(xml.match(/<failure /g)).toHaveLength(failures.length);
  expect(xml).toContain(`name="psifi.a|b &#60;i&#62;&#38;\\u001b" tests="16" failures="${failures.length}"`);
  const summary = readFileSync(markdown, "utf8");
  expect(summary).toContain("## psifi check failed: a\\|b &lt;i&gt;&amp;");
  expect(summary).toMatch(/\| Length \|.*\*\*regressed\*\* \| messages went/);
});
