import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { analyze, fingerprint, listCorpora } from "../../src/index.ts";
import { freshCache } from "../llm/server.ts";
import { AGAINST_PEOPLE, people, rewritten, saying, setting, valuesOf } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";

const { folder, save } = scratch();
const run = setting("run", people(10));

describe("a score that cannot be computed", () => {
  test("under five conversations, all are null", async () => {
    const { settings, warnings } = await analyze([setting("few", people(4)), run], AGAINST_PEOPLE);
    expect(settings.map(({ name, rank }) => [name, rank])).toEqual([
      ["run", 1],
      ["few", null],
    ]);
    expect(Object.values(settings[1].scores)).toEqual(
      Array(6).fill({ value: null, reason: "it has 4 conversations, and scoring needs 5" }),
    );
    expect(warnings).toContain("few: no scores: it has 4 conversations, and scoring needs 5");
  });

  test("takes overall and rank with it, unless fewer dimensions were asked for", async () => {
    const terse = setting("terse", people(8, { words: 3 }));
    const [whole] = (await analyze(terse, AGAINST_PEOPLE)).settings;
    expect(whole).toMatchObject({
      rank: null,
      scores: { overall: { value: null }, diversity: { reason: "no conversation has 50 words" } },
    });

    const partial = await analyze(terse, { ...AGAINST_PEOPLE, dimensions: ["length", "nep"] });
    expect(partial.partial).toBe(true);
    expect(partial.settings[0].scores.overall.value).toBeCloseTo(
      (whole.scores.length.value + whole.scores.nep.value) / 2,
      10,
    );
  });

  test("without labels, NEP and valence are null", async () => {
    const [{ scores, stats }] = (await analyze(run, { ...AGAINST_PEOPLE, labeler: "none" })).settings;
    expect(scores.valence.reason).toMatch(/--labeler none/);
    expect(stats.nep).toBeNull();
    expect(scores.length.value).toBeGreaterThan(50);
  });
});

test("a message with no words breaks no score", async () => {
  const silent = rewritten(people(10), (text, turn) => ["...", "*sighs*", "🙂"][turn] ?? text);
  for (const method of ["standard", "psi-bench"]) {
    const [result] = (await analyze(setting("silent", silent), { method })).settings;
    expect(Object.values(valuesOf(result)).filter(Number.isFinite)).toHaveLength(6);
  }
});

describe("signatures", () => {
  test("another lexicon nulls only markers, and says how to mend it", async () => {
    freshCache();
    const lexicon = { depressive: save("mine.txt", "rent\nmon*") };
    const [{ scores }] = (await analyze(run, { lexicon })).settings;
    expect(scores.markers.reason).toMatch(/depressive lexicon is custom-.*psifi corpus get esconv-depression/);
    expect(scores.nep.value).not.toBeNull();

    const own = Array(5).fill(saying("rent and money, sad"));
    const [{ stats }] = (await analyze(setting("own", own), { ...AGAINST_PEOPLE, lexicon })).settings;
    expect(stats.markers.depressive.rate).toBe(500);
  });

  test("another labeler nulls only NEP and valence", async () => {
    const file = join(folder, "given.jsonl");
    await fingerprint(run, { save: file, labeler: "given" });
    const [{ scores }] = (await analyze(file)).settings;
    expect(scores.nep.reason).toContain(`psifi fingerprint TRANSCRIPTS --labeler builtin-1 --save ${file}`);
    expect(scores.markers.value).not.toBeNull();
  });

  test("another method is refused", async () => {
    const file = join(folder, "bench.jsonl");
    await fingerprint(run, { save: file, method: "psi-bench" });
    expect((await analyze(file)).signature).toMatch(/method:psi-bench-1.*baseline:pooled-1/);
    await expect(analyze(file, { method: "standard" })).rejects.toThrow(/Different methods are never compared/);
    await expect(analyze(run, { baseline: file })).rejects.toThrow(/Different methods are never compared/);
  });
});

describe("rank", () => {
  test("cutting a setting short does not lift it", async () => {
    // Both are like people for four turns and wordy after; the short one is a little wordier throughout.
    const lateFault = rewritten(people(20, { seed: 2 }), (text, turn) => (turn < 4 ? text : `${text} `.repeat(8)));
    const short = people(20, { seed: 3, turns: 4, words: 50 });
    const { settings } = await analyze([setting("long", lateFault), setting("short", short)], {
      ...AGAINST_PEOPLE,
      dimensions: ["length"],
    });
    const [first, second] = settings;
    expect(second.scores.overall.value).toBeGreaterThan(first.scores.overall.value);
    expect(first).toMatchObject({ name: "long", rank: 1, matched: { turns: 4, conversations: 20 } });
  });

  test("marks settings that the data cannot tell apart", async () => {
    const inputs = [
      setting("a", people(20, { seed: 2 })),
      setting("b", people(20, { seed: 3 })),
      setting("wordy", people(20, { words: 200 })),
    ];
    const { settings } = await analyze(inputs, AGAINST_PEOPLE);
    expect(Object.fromEntries(settings.map(({ name, tiedWith }) => [name, tiedWith]))).toEqual({
      a: ["b"],
      b: ["a"],
      wordy: [],
    });
    expect(settings[0].matched).toBeNull();
  });
});

test("the human range rises with the sample size", async () => {
  const inputs = [8, 50].map((count) => setting(`n${count}`, people(count)));
  const { settings } = await analyze(inputs, AGAINST_PEOPLE);
  const rangeAt = (name) => settings.find((each) => each.name === name).scores.overall.human;
  expect(rangeAt("n50").low).toBeGreaterThan(rangeAt("n8").median);
});

test("--by scores each value of a field as a setting of its own", async () => {
  const conversations = people(13).map((each, index) =>
    index < 12 ? { ...each, Arm: index % 2 ? "__proto__" : "a" } : each,
  );
  const [{ slices }] = (await analyze(setting("run", conversations), { ...AGAINST_PEOPLE, by: ["arm"] })).settings;
  expect(slices.map(({ value, conversations }) => [value, conversations])).toEqual([
    ["__proto__", 6],
    ["a", 6],
    [null, 1],
  ]);
  const alone = await analyze(
    setting(
      "a",
      conversations.filter(({ Arm }) => Arm === "a"),
    ),
    AGAINST_PEOPLE,
  );
  expect(slices[1].scores).toEqual(alone.settings[0].scores);
  await expect(analyze(run, { ...AGAINST_PEOPLE, by: ["site"] })).rejects.toThrow("no conversation has that field");
});

test("warns of duplicates, logged errors and other languages", async () => {
  const spanish = saying(
    "Últimamente me cuesta mucho dormir por las noches y durante el día estoy tan cansada que apenas puedo trabajar ni hablar con mis hijos.",
  );
  const conversations = [
    ...people(6),
    people(1)[0],
    spanish,
    saying("Error: 429 Too Many Requests"),
    { messages: [{ role: "therapist", content: "Hello?" }] },
  ];
  const warnings = (await analyze(setting("run", conversations), AGAINST_PEOPLE)).warnings.join("\n");
  expect(warnings).toMatch(/1 conversation is a duplicate \(c0\)/);
  expect(warnings).toMatch(/1 patient turn looks like logged error text/);
  expect(warnings).toMatch(/1 conversation is mostly not English/);
  expect(warnings).toMatch(/1 conversation without a patient turn/);
});

test.each([
  [{ turns: 41 }, /--turns must be a whole number from 1 to 40/],
  [{ turns: 8, method: "psi-bench" }, /psi-bench fixes its turns/],
  [{ method: "best" }, /no method "best"/],
  [{ labeler: "gpt" }, /no labeler "gpt"/],
  [{ dimensions: ["size"] }, /no dimension "size"/],
  [{ baseline: "esconf" }, /The shipped baselines are people, commercial, esconv-depression/],
  [{ lexicon: { angry: "x" } }, /no kind of lexicon "angry"/],
])("refuses %j", (options, message) => expect(analyze(run, options)).rejects.toThrow(message));

test("five baselines ship, with their terms", async () => {
  const { baselines } = await listCorpora();
  expect(baselines.map(({ name, conversations, patientTurns }) => [name, conversations, patientTurns])).toEqual([
    ["esconv-depression", 510, 4444],
    ["mibot", 106, 1240],
    ["annomi", 133, 4536],
    ["esconv", 1300, 15067],
    ["pooled", 1433, 19869],
  ]);
  expect(baselines[0].terms).toMatch(/non-commercial/);
});

test("a baseline that splits by itself counts the skipped records of every part", async () => {
  const session = (index) => JSON.stringify({ messages: people(1, { seed: index })[0].messages });
  // Enough files that the broken one is read in a later batch than the first part's.
  for (let index = 0; index < 300; index++) save(`tree/eeyore/a/esc/session_${index}.json`, session(index));
  save("tree/eeyore/b/esc/session_0.json", session(300));
  for (let index = 1; index < 300; index++) save(`tree/eeyore/b/esc/session_${index}.json`, session(300 + index));
  save("tree/eeyore/b/esc/session_999.json", '{"messages": [');
  const { baseline } = await analyze(run, { labeler: "none", baseline: join(folder, "tree"), skipInvalid: true });
  expect(baseline).toMatchObject({ conversations: 600, skippedRecords: 1 });
});
