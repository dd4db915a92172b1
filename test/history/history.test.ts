import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { historyChart } from "../../src/history/chart.ts";
import { renderHistory } from "../../src/history/text.ts";
import { analyze, check, fingerprint, history } from "../../src/index.ts";
import { psifi } from "../cli/run.ts";
import { people, rewritten, setting } from "../people.ts";
import { textOf } from "../render/run.ts";
import { jsonLines, scratch } from "../transcripts/scratch.ts";

const { folder, save } = scratch();
const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const demo = (name) =>
  readFileSync(fromRoot(`corpora/demo/${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const QUICK = { labeler: "none", dimensions: ["length"], baseline: "esconv-depression" };
const verdicts = (steps) => steps.map(({ test, verdict }) => [test, verdict]);

test("six versions of the demo, each a little worse: every step passes check, and the total is flagged", async () => {
  const [improved, regressed] = [demo("improved"), demo("regressed")];
  const versions = [8, 10, 12, 14, 16, 18].map((count, index) =>
    setting(
      `v${index + 1}`,
      [...regressed.slice(0, count), ...improved.slice(count)].map(({ messages }) => ({ messages })),
    ),
  );
  const out = join(folder, "drift");
  const result = await history(versions, { out, notes: { v3: "<b>more feeling</b>" } });
  expect(verdicts(result.steps)).toEqual(Array(5).fill(["permutation", "no detectable change"]));
  expect(result.steps.filter(({ changes }) => changes.overall.value >= 0)).toEqual([]);
  expect(result.totals).toMatchObject([
    { from: "v1", to: "v6", verdict: "regressed", came: expect.arrayContaining(["Thanks too often"]) },
  ]);
  expect(renderHistory(result).replace(/\s+/g, " ")).toContain("None of the 5 steps regressed by itself");

  const step = await check(versions[5], { against: versions[4] });
  expect(step.passed).toBe(true);
  const { change, p } = step.test.changes.overall;
  expect(result.steps[4].changes.overall).toMatchObject({ value: change.value, low: expect.closeTo(change.low, 9), p });
  const page = readFileSync(join(out, "history.html"), "utf8");
  expect(textOf(page)).toContain("v6 is worse than v1");
  expect(page).toContain("&lt;b>more feeling");
});

describe("stored results", () => {
  const stored = (name, changes = {}, { conversations = 40, ...fields } = {}) => {
    const result = JSON.parse(readFileSync(fromRoot("test/fixtures/analysis-1.json"), "utf8"));
    const [first] = result.settings;
    for (const score of Object.keys(first.scores)) {
      const value = changes[score] ?? 60;
      first.scores[score] = { value, low: value - 1.96, high: value + 1.96, human: null };
    }
    return save(
      `${name}/result.json`,
      JSON.stringify({ ...result, settings: [{ ...first, conversations }], note: `about ${name}`, ...fields }),
    );
  };

  test("of the first release open, and name their settings if there are several", async () => {
    const unpacked = save(
      "demo.json",
      gunzipSync(readFileSync(fromRoot("test/fixtures/demo-1.analyze-standard.json.gz"))),
    );
    const runs = [fromRoot("test/fixtures/analysis-1.json"), fromRoot("test/fixtures/check-1.json"), unpacked];
    await expect(history(runs)).rejects.toThrow(/settings \(.*--setting NAME/);
    const { versions } = await history(runs, { setting: "improved", out: join(folder, "released") });
    expect(versions.map(({ source }) => source)).toEqual(["analysis result", "check result", "analysis result"]);
    const { scores } = JSON.parse(readFileSync(unpacked, "utf8")).settings.find(({ name }) => name === "improved");
    expect(versions[2].scores).toEqual(scores);
  });

  test("are judged by a z-test of their intervals, corrected for six scores", async () => {
    const { versions, steps } = await history([stored("a"), stored("b", { length: 56, markers: 57 })]);
    expect(versions.map(({ name, note }) => [name, note])).toEqual([
      ["a", "about a"],
      ["b", "about b"],
    ]);
    expect(verdicts(steps)).toEqual([["intervals", "regressed"]]);
    // scipy: 6 * norm.cdf(-4 / sqrt(2)), 6 * norm.cdf(-3 / sqrt(2)) and -4 + norm.isf(0.05 / 6) * sqrt(2).
    const { length, markers } = steps[0].changes;
    expect(length.p).toBeCloseTo(0.01403, 4);
    expect(markers).toMatchObject({ p: expect.closeTo(0.10168, 4), verdict: "no detectable change" });
    expect(length.high).toBeCloseTo(-0.6144, 3);
  });

  test("of unlike sizes get a difference and no verdict", async () => {
    const { steps } = await history([stored("a"), stored("c", { overall: 40 }, { conversations: 10 })]);
    expect(steps[0]).toMatchObject({
      verdict: null,
      reason: expect.stringMatching(/differ in size/),
      changes: { overall: { value: -20, p: null } },
    });
  });

  test("of other instruments are never joined, drawn as one line or totalled", async () => {
    const { signature } = JSON.parse(readFileSync(stored("a"), "utf8"));
    const other = { signature: signature.replace(/labeler:[^|]+/, "labeler:none") };
    const result = await history([
      stored("a"),
      stored("b"),
      stored("d", { overall: 10 }, other),
      stored("e", { overall: 10 }, other),
    ]);
    expect(result.steps[1]).toMatchObject({
      verdict: null,
      changes: {},
      reason: expect.stringMatching(/labeler .*, then none/),
    });
    expect(result.totals.map(({ from, to }) => from + to)).toEqual(["ab", "de"]);
    const { data, spec } = historyChart(result, [["overall", "Overall"]]);
    expect(data.values.map(({ line }) => line)).toEqual([1, 1, 2, 2]);
    expect(spec.layer.find(({ mark }) => mark.type === "line").encoding.detail).toEqual({ field: "line" });
  });

  test("of a check give that check's own verdict on the step that it tested", async () => {
    const [old, next] = [setting("old", people(12)), setting("new", people(12, { words: 150 }))];
    await analyze(old, { ...QUICK, out: join(folder, "first") });
    const checked = await check(next, { ...QUICK, against: old });
    const { steps } = await history([join(folder, "first"), save("second.json", JSON.stringify(checked))]);
    expect(steps).toMatchObject([{ from: "first", to: "second", test: "permutation", verdict: "regressed" }]);
    expect(steps[0].changes.length.p).toBe(checked.test.changes.length.p);
  });
});

test("transcripts are measured like the snapshot before them, which lacks no finding for want of text", async () => {
  const conversations = rewritten(people(12), (text) => `To be quite honest with you, ${text}`);
  const snapshot = join(folder, "old.jsonl");
  await fingerprint(setting("old", conversations), { save: snapshot, method: "standard-1", labeler: "none" });
  const sighing = setting(
    "new",
    rewritten(conversations, (text) => `*sighs* ${text}`),
  );
  const { versions, steps } = await history([snapshot, sighing], { dimensions: ["length"] });
  expect(versions.map(({ source, signature }) => [source, signature.split("|")[0]])).toEqual([
    ["snapshot", "method:standard-1"],
    ["transcripts", "method:standard-1"],
  ]);
  expect(versions[1].findings.map(({ kind }) => kind)).toContain("same-reply-openings");
  expect(steps[0].came).toEqual(["Writes stage directions"]);

  const pinned = await history([snapshot, sighing], { dimensions: ["length"], method: "standard-2", labeler: "none" });
  expect(pinned.versions.map(({ line }) => line)).toEqual([1, 2]);
});

test("a version that drifts towards other people is still scored against the first ones", async () => {
  const options = { labeler: "none", dimensions: ["length"] };
  const runs = [setting("short", people(12, { words: 8 })), setting("long", demo("improved"))];
  const { settings } = await analyze(runs, options);
  expect(new Set(settings.map(({ nearest }) => nearest)).size).toBe(2);
  const { versions, warnings } = await history(runs, options);
  expect(versions[1]).toMatchObject({ people: versions[0].people, line: 1 });
  expect(versions[1].scores.overall.value).toBeCloseTo(
    settings.find(({ name }) => name === "long").overalls[versions[0].people],
    9,
  );
  expect(warnings.join()).toMatch(/long is nearest to/);
});

test("the command names like files by their folders, and takes a role for one run", async () => {
  const asChat = people(12, { seed: 2 }).map(({ messages }) => ({
    messages: messages.map(({ role, content }) => ({ role: role === "patient" ? "user" : "assistant", content })),
  }));
  for (const [path, conversations] of [
    ["may/run.jsonl", people(12)],
    ["june/run.jsonl", people(12, { words: 150 })],
    ["chat.jsonl", asChat],
  ])
    save(path, jsonLines(conversations));
  const line =
    "history may/run.jsonl june/run.jsonl chat.jsonl --patient chat=user --labeler none --dimensions length --out page";
  const { status, stdout } = await psifi(line.split(" "), { cwd: folder });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^may .*\njune .* regressed\nchat .* improved\n/m);
});
