import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { analyze } from "../../src/analyze/analyze.ts";
import { check } from "../../src/check/check.ts";
import { fingerprint } from "../../src/snapshot/snapshot.ts";
import { AGAINST_PEOPLE, people, rewritten, setting } from "../people.ts";
import { AWKWARD, report, THREE, textOf, transcriptsIn, written } from "./run.ts";

const [near, , wordy] = THREE;

test("the same input gives the same bytes in every file, and Vega has no warning", async () => {
  const warn = vi.spyOn(console, "warn");
  const [first, second] = [await report(THREE), await report(THREE.toReversed())];
  expect(second.files).toEqual(first.files);
  expect(warn).not.toHaveBeenCalled();
  const charts = ["diversity", "length-by-turn", "length", "markers", "nep", "valence"];
  expect(Object.keys(first.files).sort()).toEqual([
    ".psifi-files.json",
    ...charts.flatMap((name) => [`charts/${name}.svg`, `charts/${name}.vl.json`]),
    ...["conversations.csv", "leaderboard.csv", "leaderboard.md", "leaderboard.tex", "methods.md"],
    ...["report.html", "result.json", "turns.csv"],
  ]);
  expect(JSON.parse(first.files["result.json"])).toEqual(first.result);
});

test("the page opens with who is closest and how far from people, and has every finding and the signature", async () => {
  const { result, html } = await report(THREE, { note: "second try" });
  const text = textOf(html);
  const { value, human } = result.settings[0].scores.overall;
  expect(text).toContain(`near is closest to real peopleIt scores ${value.toFixed(1)} of 100`);
  expect(text).toContain(`${human.low.toFixed(1)} to ${human.high.toFixed(1)}`);
  const findings = result.settings.flatMap((each) => each.findings);
  expect(findings.map(({ title }) => title)).toContain("Writes em dashes");
  for (const { title } of findings) expect(text).toContain(title);
  expect(text).toContain("second try");
  expect(text).toContain(result.signature);
});

test("settings that the data cannot tell apart share the headline, and a matched rank is explained", async () => {
  const { result, html } = await report([near, setting("twin", people(24, { seed: 7 })), wordy]);
  const [first, second] = result.settings;
  expect(textOf(html)).toContain(`${first.name} and ${second.name} are closest to real people`);
  expect(textOf(html)).toContain("overall on 20 conversations of each, cut to 8 turns");
});

test("a missing score is explained and never drawn, and a partial mean is named as one", async () => {
  const unlabelled = await report([near, setting("tiny", people(3))], { labeler: "none" });
  expect(textOf(unlabelled.html)).toMatch(/No overall score.*No score for tiny: it has 3 conversations/s);
  expect(unlabelled.files).not.toHaveProperty(["charts/nep.svg"]);
  expect(textOf(unlabelled.html)).not.toMatch(/NaN|undefined|null/);

  const partial = await report([near], { dimensions: ["length", "markers"] });
  expect(textOf(partial.html)).toMatch(/on 2 dimensions of five.*Partial mean/s);
  expect(partial.html).not.toContain('id="nep"');
});

test("conversations of one turn, with no words, can be drawn", async () => {
  const warn = vi.spyOn(console, "warn");
  const { files } = await report([
    setting(
      "mute",
      rewritten(people(6, { turns: 1 }), () => "..."),
    ),
  ]);
  expect(files["charts/nep.svg"]).toContain("n=6");
  expect(files).not.toHaveProperty(["charts/diversity.svg"]);
  for (const [name, content] of Object.entries(files)) if (name !== "report.html") expect(content).not.toContain("NaN");
  expect(warn).not.toHaveBeenCalled();
});

test("a shipped baseline comes with its people and terms", async () => {
  const { html } = await report([near], { baseline: undefined, labeler: "none" });
  expect(textOf(html)).toMatch(/not clinical records.*CC BY-NC 4\.0.*--baseline annomi.*speech and typing differ/s);
});

test("users' text never becomes markup, and the policy allows only the page's own scripts", async () => {
  const { html, files } = await report(AWKWARD, { by: ["group"] });
  for (const content of [html, files["charts/nep.svg"], files["charts/markers.svg"]])
    expect(content).not.toContain("<img src=x");
  expect(files["charts/nep.svg"]).not.toContain("\u0007");
  expect(files["charts/nep.svg"]).toContain(">__proto__<");
  const hashes = [...html.matchAll(/<script>(.*?)<\/script>/gs)].map(
    ([, script]) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`,
  );
  expect(html).toContain(`content="default-src 'none'; script-src ${hashes.join(" ")};`);
});

test("the baseline's text is never embedded, and without text nor is a setting's, even in a finding", async () => {
  const saying = (words, seed) => rewritten(people(20, { seed }), (text) => `${words} quietly sat down there. ${text}`);
  const options = {
    baseline: setting(
      "people",
      rewritten(people(60), (text, turn) => `${text} ${turn % 2 ? "" : "in Oslo"}`),
    ),
  };
  const inputs = [setting("mine", saying("Zanzibar", 5))];
  const full = await report(inputs, options);
  expect(full.html).toContain("Zanzibar");
  expect(full.files["result.json"]).toContain("zanzibar");
  expect(full.html).not.toContain("Oslo");

  const bare = await report(inputs, { ...options, text: false });
  for (const content of Object.values(bare.files)) expect(content).not.toMatch(/zanzibar|oslo/i);
  expect(textOf(bare.html)).toContain("Replies start alike");
});

test("a fingerprint gets a report with no viewer", async () => {
  const { html } = await written(async (out) => {
    const save = join(out, "near.jsonl");
    await fingerprint([near], { labeler: "given", save });
    return analyze([save], { ...AGAINST_PEOPLE, out });
  });
  expect(html).toContain('id="leaderboard"');
  expect(html).not.toContain('id="viewer"');
});

test("long transcripts are cut to a budget, in which every cited turn has its place", async () => {
  const long = [1, 2, 3].map((seed) => setting(`s${seed}`, people(40, { seed, turns: 16, words: 500 })));
  const { result, html } = await report(long);
  const shown = transcriptsIn(html);
  expect(JSON.stringify(shown).length).toBeLessThan(1_510_000);
  for (const [index, { conversations }] of shown.entries()) {
    expect(conversations.length).toBeLessThan(40);
    const examples = result.settings[index].findings.flatMap((finding) => finding.examples);
    expect(examples.length).toBeGreaterThan(5);
    for (const { conversation, turn } of examples) {
      const places = conversations.find(({ id }) => id === conversation).messages.map(({ at }) => at);
      expect(places).toEqual(expect.arrayContaining([2 * turn - 2, 2 * turn - 1]));
    }
  }
});

test("a check's page gives the verdict and each change, with the old run first whichever is better", async () => {
  const checked = (next, against, options = {}) =>
    written((out) => check(next, { ...AGAINST_PEOPLE, against, ...options, out }));
  const failed = await checked(wordy, near);
  expect(textOf(failed.html)).toMatch(/Failed: Overall.*Length.* regressed/);
  expect(textOf(failed.html)).toContain(failed.result.test.changes.length.moved);
  expect(JSON.parse(failed.files["result.json"]).kind).toBe("check");
  expect(failed.files["changes.csv"]).toMatch(/^length,.*,regressed,/m);

  const passed = await checked(near, wordy, { dimensions: ["length"] });
  expect(textOf(passed.html)).toMatch(/Passed: .*Length improved/);
  for (const { html } of [failed, passed]) expect(transcriptsIn(html).map(({ name }) => name)).toEqual(["old", "new"]);

  const floor = await checked(wordy, undefined, { min: { overall: 99 } });
  expect(textOf(floor.html)).toMatch(/Failed: a fixed limit is broken.*must be at least 99/s);
});
