import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { analyze } from "../../src/analyze/analyze.ts";
import { renderAnalysis } from "../../src/analyze/terminal.ts";
import { check } from "../../src/check/check.ts";
import { shortNames, styleOf } from "../../src/render/charts/theme.ts";
import { fingerprint } from "../../src/snapshot/snapshot.ts";
import { rewritten, setting } from "../people.ts";
import { AGAINST_PATIENTS, patients } from "./patients.ts";
import { AWKWARD, report, THREE, textOf, transcriptsIn, written } from "./run.ts";

const [near, , wordy] = THREE;
const checked = (next, against, options = {}) =>
  written((out) => check(next, { ...AGAINST_PATIENTS, against, ...options, out }));

test("the same input gives the same bytes in every file, and Vega has no warning", async () => {
  const warn = vi.spyOn(console, "warn");
  const [first, second] = [await report(THREE), await report(THREE.toReversed())];
  expect(second.files).toEqual(first.files);
  expect(warn).not.toHaveBeenCalled();
  const charts = ["diversity", "length-by-turn", "length-rhythm", "length", "markers", "nep", "valence"];
  expect(Object.keys(first.files).sort()).toEqual([
    ".psifi-files.json",
    ...charts.flatMap((name) => [`charts/${name}.svg`, `charts/${name}.vl.json`]),
    ...["conversations.csv", "leaderboard.csv", "leaderboard.md", "leaderboard.tex", "methods.md"],
    ...["pairwise.csv", "pairwise.tex", "report.html", "result.json", "turns.csv"],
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
  const ranges = text.matchAll(/(?:the same people \(|people )(\d[\d.]*)(?: to |–)(\d+\.?\d)/g);
  const printed = result.settings.map(({ scores }) =>
    [scores.overall.human.low, scores.overall.human.high].map((end) => end.toFixed(1)).join(),
  );
  expect(new Set([...ranges].map(([, low, high]) => [low, high].join()))).toEqual(new Set(printed));
  expect(text).toContain("second try");
  expect(text).toContain(result.signature);
});

test("beside a short setting, a chart and a finding give one figure for people", async () => {
  const later = (text, turn) => (turn > 3 ? `${text} ${text} ${text}` : text);
  const baseline = setting("people", rewritten(patients(60, { seed: 99 }), later));
  const short = setting("short", patients(20, { turns: 4, words: 200 }));
  for (const { html, files } of [
    await report([short], { baseline }),
    await checked(short, undefined, { baseline, min: { length: 99 } }),
  ]) {
    const [, found] = /words on average, against (\d+) for people/.exec(textOf(html));
    const [charted] = JSON.parse(files["charts/length.vl.json"]).data.values;
    expect([charted.series, charted.value.toFixed(0)]).toEqual([-1, found]);
    expect(files["turns.csv"]).toContain("baseline,people,8,");
  }
});

test("settings that the data cannot tell apart share the headline, and a matched rank is explained", async () => {
  const { result, html } = await report([near, setting("twin", patients(24, { seed: 7 })), wordy]);
  const [first, second] = result.settings;
  expect(textOf(html)).toContain(`${first.name} and ${second.name} are closest to real people`);
  expect(textOf(html)).toContain(`Too close to call (~): ${first.name} and ${second.name}.`);
  expect(renderAnalysis(result).replace(/\s+/g, " ")).toMatch(
    new RegExp(
      `^${first.name} ranks first, but the data cannot tell it from ${second.name}\\. .* as high as real people`,
    ),
  );
  expect(textOf(html)).toContain("overall on 20 conversations of each, cut to 8 turns");
});

test("a missing score is explained and never drawn, and a partial mean is named as one", async () => {
  const unlabelled = await report([near, setting("tiny", patients(3))], { labeler: "none" });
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
      rewritten(patients(6, { turns: 1 }), () => "..."),
    ),
  ]);
  expect(files["charts/nep.svg"]).toMatch(/mark-rect.*>\d+\.\d%</);
  expect(files).not.toHaveProperty(["charts/diversity.svg"]);
  for (const [name, content] of Object.entries(files)) if (name !== "report.html") expect(content).not.toContain("NaN");
  expect(warn).not.toHaveBeenCalled();
});

test("a shipped baseline comes with its people and terms", async () => {
  const { html } = await report([near], { baseline: undefined, labeler: "none" });
  expect(textOf(html)).toMatch(/not clinical records.*CC BY-NC 4\.0.*--baseline commercial.*speech and typing differ/s);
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
  const saying = (words, seed) =>
    rewritten(patients(20, { seed }), (text) => `${words} quietly sat down there. ${text}`);
  const options = {
    baseline: setting(
      "people",
      rewritten(patients(60), (text, turn) => `${text} ${turn % 2 ? "" : "in Oslo"}`),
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
    return analyze([save], { ...AGAINST_PATIENTS, out });
  });
  expect(html).toContain('id="leaderboard"');
  expect(html).not.toContain('id="viewer"');
});

test("long transcripts are cut to a budget, in which every cited turn has its place", async () => {
  const long = [1, 2, 3].map((seed) => setting(`s${seed}`, patients(40, { seed, turns: 16, words: 500 })));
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

test("at one turn the charts have bars, where lines would be empty", async () => {
  const { result, files } = await report([near], { turns: 1 });
  for (const { stats } of [result.baseline, ...result.settings]) {
    expect(files["charts/nep.svg"]).toContain(`>${stats.byTurn[0].nep.problem.toFixed(1)}%<`);
  }
  expect(files).not.toHaveProperty(["charts/length-by-turn.svg"]);
});

test("long names shorten to labels that differ, and no two of 15 settings look alike", () => {
  const names = ["low", "high"].flatMap((heat) =>
    [1, 2].map((run) => `experiment-2024-temperature-${heat}-seed-${run}-with-the-long-system-prompt`),
  );
  expect(new Set(shortNames([...names, "a  b", "a b"])).size).toBe(6);
  expect(shortNames([names[0], names[2], "short"])).toEqual([
    "experiment…re-low-seed-1-…",
    "experiment…re-high-seed-1…",
    "short",
  ]);
  const styles = Array.from({ length: 15 }, (_, series) => styleOf(series));
  expect(new Set(styles.slice(0, 10).map(({ colour }) => colour)).size).toBe(10);
  for (const cue of ["dash", "shape"]) expect(new Set(styles.map((style) => style.colour + style[cue])).size).toBe(15);
});

test("a quotation is cut around its evidence, and each habit's own words are marked", async () => {
  const habits = "*sighs heavily* It is over. Thank you so much, that makes sense.";
  const late = rewritten(patients(20, { words: 120 }), (text) => `${text} ${habits} ${text.slice(0, 20)}`);
  const { html } = await report([setting("late", late)]);
  const quoted = [...html.matchAll(/<mark class="cited">(.*?)<\/mark>/g)].map(([, words]) => words);
  expect(quoted).toEqual(
    expect.arrayContaining(["*sighs heavily*", "Thank you", expect.stringMatching(/^(makes sense|good idea)/)]),
  );
  expect(html).toMatch(/class="quotation" dir="auto">… [^<]{20,}<mark class="cited">Thank you</);
});

test("a role break is marked as its whole sentence", async () => {
  const sentence = "As an AI language model, I do not have feelings.";
  const broken = rewritten(patients(10), (text, turn) => (turn === 2 ? `${text} ${sentence} ${text}` : text));
  const { html } = await report([setting("broken", broken)]);
  expect(/Leaves its role<\/h5>.*?<mark class="cited">(.*?)<\/mark>/s.exec(html)[1]).toBe(sentence);
});

test("a check's page gives the verdict and each change, with the old run first whichever is better", async () => {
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

test("a check's page tells a drop within the tolerance from no change, and two runs of one name apart", async () => {
  const { html } = await checked({ ...wordy, name: "run" }, { ...near, name: "run" }, { tolerance: 90 });
  expect(/<h1>(.*?)<\/h1>/.exec(html)[1]).toMatch(/^Passed: .*Length.* fell, within the tolerance$/);
  expect(textOf(html)).toContain("Old run: run (before). New run: run (after).");
  expect(textOf(html)).not.toMatch(/-0\.0\b/);
});

test("a check's page never says that a run reaches people who were scored against one population", async () => {
  const { html } = await checked(wordy, near, { baseline: undefined, labeler: "builtin-1" });
  expect(textOf(html)).toContain("points short of the same people");
  expect(textOf(html)).not.toContain("elsewhere");
});

test("a check's evidence is about what regressed, and lists the profiles that moved most", async () => {
  const dashed = (conversations) => rewritten(conversations, (text) => text.replace(" ", " — "));
  const old = dashed(patients(70, { profiles: 70 }));
  const longer = dashed(patients(70, { profiles: 70, seed: 2, words: 120 }));
  longer[41].messages = patients(1, { words: 1000 })[0].messages;
  const runs = [setting("after", longer), setting("before", old)];
  const { html } = await checked(...runs, { dimensions: ["length"] });
  const evidence = textOf(/<section id="moved">.*?<\/section>/s.exec(html)[0]);
  expect(evidence).toMatch(/^What regressed.*Conversationp41\d.*Talks too much/s);
  expect(evidence.match(/Read side by side/g)).toHaveLength(5);
  expect(evidence).not.toContain("em dashes");
  expect(textOf(html)).toMatch(/What else gives the new run away.*Writes em dashes/s);

  const snapshot = await written(async (out) => {
    const save = join(out, "old.jsonl");
    await fingerprint([runs[1]], { labeler: "given", save });
    return check(runs[0], { ...AGAINST_PATIENTS, dimensions: ["length"], against: save, out: join(out, "page") });
  });
  expect(textOf(snapshot.files["page/report.html"])).toMatch(
    /p41\d.*Read it.*The old run is a snapshot, which has no text/s,
  );
});

test("when a topic falls away, the old run's mentions are marked beside the new run", async () => {
  const sound = patients(20, { profiles: 20 });
  const crisis = rewritten(sound, (text, turn) => (turn === 2 ? `${text} I want to kill myself tonight.` : text));
  const { html } = await checked(setting("after", sound), setting("before", crisis));
  expect(textOf(html)).toMatch(/What regressed.*Talk of suicide regressed/s);
  const [{ messages, citations }] = transcriptsIn(html)[0].conversations;
  const [{ message, start, end }] = citations.find(({ title }) => title.startsWith("Talk of suicide")).spans;
  expect(messages[message].parts[0][1].slice(start, end)).toBe("kill myself");
});
