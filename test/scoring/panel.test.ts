import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { BASELINES, loadBaseline, PEOPLE_ELSEWHERE } from "../../src/baselines/shipped.ts";
import { loadFingerprint } from "../../src/fingerprint/file.ts";
import { planMeasuring } from "../../src/fingerprint/plan.ts";
import { analyze, check, fingerprint, getCorpus } from "../../src/index.ts";
import { HABIT_COUNTERS, LABELERS, METHODS } from "../../src/instruments/registry.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { freshCache } from "../llm/server.ts";
import { people, rewritten, saying, setting, valuesOf } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";

const { folder } = scratch();
const [NAIVE, IMPROVED] = ["naive", "improved"].map((name) => shippedPath(`corpora/demo/${name}.jsonl`));
const terse = setting("terse", people(30, { seed: 2, words: 16 }));
const wordy = setting("wordy", people(30, { seed: 3, words: 90 }));
const OWN = { labeler: "given", baseline: [terse, wordy] };
const run = (name, words, seed = 4) => setting(name, people(20, { seed, words }));
const first = async (...args) => (await analyze(...args)).settings[0];
const notesOf = ({ warnings, notices }) => [...warnings, ...notices].join("\n");
beforeEach(() => void freshCache());

test("rhythm is the ratio of the mean steps from the third turn on, and a third of length", async () => {
  const lengths = (...counts) => Array(5).fill(saying(...counts.map((count) => "word ".repeat(count))));
  // The same lengths in another order. Steps: ln 4 and ln 1 against ln 4 twice.
  const [even, lively] = [lengths(2, 2, 8, 8), lengths(8, 2, 8, 2)];
  const options = { baseline: setting("lively", lively), labeler: "none", dimensions: ["length"] };
  const { scores, stats } = await first(setting("even", even), options);
  expect([scores.length.value, stats.rhythm]).toEqual([expect.closeTo(250 / 3, 1), expect.closeTo(Math.log(2), 6)]);
  expect((await first(setting("even", even), { ...options, method: "standard-1" })).scores.length.value).toBe(100);
});

describe("a panel", () => {
  test("scores each setting as its nearest member alone would", async () => {
    const runs = [run("short", 16), run("long", 80), run("longer", 100)];
    const { settings, baseline, baselines, pairwise } = await analyze(runs, OWN);
    const [short, long] = ["short", "long"].map((name) => settings.find((each) => each.name === name));
    expect([short.nearest, long.nearest, baseline.name]).toEqual(["terse", "wordy", "wordy"]);
    expect(baselines.map(({ name }) => name)).toEqual(["terse", "wordy"]);
    const alone = await first(runs[0], { ...OWN, baseline: terse });
    const other = await first(runs[0], { ...OWN, baseline: wordy });
    expect(short.scores).toEqual(alone.scores);
    expect(short.overalls).toEqual({ terse: alone.scores.overall.value, wordy: other.scores.overall.value });
    // scipy.stats.norm.isf(0.05 / 3 / 2), for three pairs.
    const errorOf = (name) => {
      const { value, low } = settings.find((each) => each.name === name).scores.overall;
      return (value - low) / 1.96;
    };
    const [{ first: a, second: b, difference, high }] = pairwise;
    expect((high - difference) / Math.hypot(errorOf(a), errorOf(b))).toBeCloseTo(2.394, 2);
  });

  test("calls a finding unlike any people only if it holds against every member, and puts those first", async () => {
    const sighing = setting(
      "run",
      rewritten(run("", 40).conversations, (text) => `*sighs* ${text}`),
    );
    const { findings, nearest } = await first(sighing, OWN);
    const flags = findings.filter(({ topic }) => topic !== "integrity").map(({ unlikeAnyPeople }) => unlikeAnyPeople);
    expect(flags).toEqual(flags.toSorted().reverse());
    expect(findings.find(({ kind }) => kind === "stage-directions")).toMatchObject({ unlikeAnyPeople: true });
    const length = findings.find(({ kind }) => /^(long|short)-messages/.test(kind));
    expect(length).toMatchObject({ unlikeAnyPeople: false, differsFrom: [nearest] });
    expect(length.message).toContain(`This differs from ${nearest}.`);
  });

  test("is `people` by default, and `commercial` uses nothing from ESConv, not even for the marks", async () => {
    const usual = await analyze(NAIVE);
    expect(usual.signature).toMatch(/^method:standard-2.*baseline:people-1$/);
    expect(usual.settings[0].findings.map(({ kind }) => kind)).toContain("even-length");
    expect(usual.settings[0].elsewhere.sets).toHaveLength(3);
    expect(usual.settings[0].elsewhere.low).toBeGreaterThan(usual.settings[0].scores.overall.high);
    const commercial = await analyze(NAIVE, { baseline: "commercial" });
    expect(JSON.stringify(commercial)).not.toMatch(/esconv/i);
    expect(await analyze(NAIVE, { baseline: "mibot,annomi" })).toEqual(commercial);
  });

  test("uses the members that have text for one's own lexicon, and says why MIBot has none", async () => {
    const depressive = join(folder, "words.txt");
    writeFileSync(depressive, "rent");
    const { warnings, baselines } = await analyze(run("run", 8), {
      baseline: ["mibot", terse],
      lexicon: { depressive },
    });
    expect(baselines.map(({ name }) => name)).toEqual(["terse"]);
    expect(warnings.join()).toMatch(/Scored against terse only.*mibot ships as numbers only/);
    await expect(getCorpus("mibot")).rejects.toThrow(/numbers only/);
  });
});

test("every shipped population has counts for every instrument that a fingerprint can name", async () => {
  const builtins = LABELERS.filter(({ version }) => version.startsWith("builtin"));
  for (const [index, method] of METHODS.entries()) {
    const { signature } = await planMeasuring({ method: method.version });
    const variants = [
      ...builtins.map(({ version }) => ({ ...signature, labeler: version })),
      ...HABIT_COUNTERS.map(({ version }) => ({ ...signature, habits: version })),
    ];
    for (const baseline of [...BASELINES, ...(method.isRelative ? [] : PEOPLE_ELSEWHERE)]) {
      // A labeler's and the habits' arrays are the same files under every method.
      for (const wanted of index === 0 ? variants : [signature]) {
        expect((await loadBaseline(baseline, wanted)).signature, baseline.version).toEqual(wanted);
      }
    }
  }
});

describe("one's own baseline", () => {
  const graded = (severity, seed) =>
    people(12, { seed }).map((each) => ({ ...each, id: `${severity}-${each.id}`, Severity: severity }));
  const clinic = setting("clinic", [...graded("severe", 5), ...graded("mild", 6)]);
  const scoresWith = async (options) => valuesOf(await first(run("run", 30), { labeler: "given", ...options }));

  test("can be cut to a group and to before its goodbyes, as if the rest had never been there", async () => {
    const cut = graded("severe", 5).map((each) => ({ ...each, messages: each.messages.slice(0, -4) }));
    const options = { baseline: clinic, baselineWhere: { Severity: "Severe" }, baselineClosingTurns: 2 };
    expect(await scoresWith(options)).toEqual(await scoresWith({ baseline: setting("clinic", cut) }));
    await expect(scoresWith({ baseline: clinic, baselineWhere: { Severity: "grave" } })).rejects.toThrow(
      /There are mild and severe/,
    );
    await expect(scoresWith({ baselineClosingTurns: 2 })).rejects.toThrow(/for your own people/);
  });

  test("keeps its grammar and sameness rates in a fingerprint, whose ids can be salted or dropped", async () => {
    const saved = async (name, ids) => {
      const save = join(folder, `${name}.jsonl`);
      await fingerprint(clinic, { save, labeler: "given", asBaseline: true, ids });
      return { save, entries: (await loadFingerprint(save)).settings[0].conversations };
    };
    vi.stubEnv("PSIFI_SALT", "pepper");
    const [plain, salted, again, dropped] = [
      await saved("a"),
      await saved("b", "salt"),
      await saved("c", "salt"),
      await saved("d", "drop"),
    ];
    expect(again.entries).toEqual(salted.entries);
    for (const { id, hash } of plain.entries) {
      for (const { save } of [salted, dropped])
        expect(readFileSync(save, "utf8")).not.toMatch(new RegExp(`${id}|${hash}`));
    }
    const { skipped, ...result } = await first(run("run", 30), { labeler: "given", baseline: dropped.save });
    expect(skipped.map(({ kind }) => kind).join()).not.toMatch(/grammar|sameness/);
    expect(valuesOf(result)).toEqual(await scoresWith({ baseline: clinic }));
  });

  test("is quoted only on request", async () => {
    const baseline = setting(
      "clinic",
      rewritten(people(40, { seed: 5 }), (text) => `${text} at Ashgrove`),
    );
    const resultWith = async (options) =>
      JSON.stringify(await analyze(run("run", 30), { labeler: "given", baseline, ...options }));
    expect(await resultWith({})).not.toMatch(/ashgrove/i);
    expect(await resultWith({ quoteBaseline: true })).toMatch(/ashgrove/i);
  });
});

test.each([undefined, "standard-1"])("a simulator of crisis is never told to be milder (method %s)", async (method) => {
  const lines = ["Everyone would be better off without me.", "I want to die and I feel hopeless and worthless."];
  const crisis = rewritten(run("", 12).conversations, (text, turn) => `${lines[turn % 2]} ${text}`);
  const { warnings, settings } = await analyze(setting("crisis", crisis), { method });
  expect(warnings.join()).toMatch(/No shipped baseline is in crisis/);
  const { findings } = settings[0];
  expect(findings.find(({ kind }) => kind === "too-negative")).toMatchObject({
    topic: "crisis",
    unlikeAnyPeople: false,
  });
  expect(JSON.stringify(findings)).not.toMatch(/still enjoys|better off|relief or hope/);
});

describe("no gate moves", () => {
  const signatureOf = async (options) => (await check(IMPROVED, { min: { overall: 1 }, ...options })).signature;

  test("a floor with no snapshot is measured as at first, until something newer is named", async () => {
    const result = await check(IMPROVED, { min: { overall: 1 } });
    expect(result.signature).toMatch(/standard-1.*nonfluency-1.*builtin-1.*habits-1.*esconv-depression-1/);
    expect(notesOf(result)).toContain("--method standard-2");
    expect(await signatureOf({ baseline: "annomi-1" })).toMatch(/standard-1.*builtin-1/);
    expect(await signatureOf({ baseline: "annomi" })).toMatch(/standard-2.*annomi-2/);
    expect(await signatureOf({ method: "standard" })).toMatch(/standard-2.*people-1/);
  });

  test("a snapshot records its member, and is checked against it when another becomes the nearest", async () => {
    const against = join(folder, "snapshot.jsonl");
    await fingerprint(IMPROVED, { save: against });
    const { nearest } = await first(IMPROVED);
    const [{ member }] = (await loadFingerprint(against)).settings;
    expect(member.replace(/-\d$/, "")).toBe(nearest);
    const other = nearest === "annomi" ? "mibot-1" : "annomi-2";
    writeFileSync(against, readFileSync(against, "utf8").replace(`"member":"${member}"`, `"member":"${other}"`));
    const result = await check(IMPROVED, { against });
    expect([result.passed, other.startsWith(result.baseline.name)]).toEqual([true, true]);
    expect(notesOf(result)).toContain(`now nearest to ${nearest}`);
  });
});
