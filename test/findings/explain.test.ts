import { describe, expect, test } from "vitest";
import { BASELINES, loadTextRates } from "../../src/baselines/shipped.ts";
import { explain as explainAll } from "../../src/findings/explain.ts";
import { psiBench1 } from "../../src/instruments/methods/psi-bench.ts";
import { cohort, comparisonWith, measured, populationOf } from "./populations.ts";

// The cohorts are random words, and so are rightly found to be garbled. Integrity has tests of its own.
const explain = async (...args) =>
  (await explainAll(...args)).map(({ findings, skipped }) => ({
    findings: findings.filter(({ topic }) => topic !== "integrity"),
    skipped: skipped.filter(({ kind }) => kind !== "unresponsive"),
  }));

const text = cohort("people", 150);
const people = populationOf("people", measured(text));
const settingOf = (conversations) => populationOf("simulator", measured(conversations));
const simulator = (alter, count = 30) => settingOf(cohort("simulator", count, alter));
const fromCounts = async (setting, terms, baseline = people) =>
  (await explain([[setting, comparisonWith(baseline, terms)]]))[0];
const withText = async (setting) =>
  (await explain([[setting, comparisonWith(people, { text })]], { quoteBaseline: true }))[0];
const kindsOf = (items) => items.map(({ kind }) => kind);
const ofKind = (items, kind) => items.find((item) => item.kind === kind);

const early = simulator(({ turn }) => (turn >= 5 && turn <= 8 ? { nep: "change" } : {}));
const sighing = simulator(({ content, turn }) => (turn % 2 ? {} : { content: `*sighs* ${content}` }));

describe("findings from counts", () => {
  test("more of the same people give none", async () => {
    expect(await withText(simulator())).toEqual({ findings: [], skipped: [] });
  });

  test("timing is named, with both figures, and the examples lie in those turns", async () => {
    const labels = text.flatMap(({ messages }) => messages.filter(({ nep }) => nep).slice(4, 8));
    const human = (100 * labels.filter(({ nep }) => nep === "change").length) / labels.length;
    const [finding] = (await fromCounts(early)).findings;
    expect(finding.message).toBe(
      `Recovers too early: 100% of turns 5 to 8 are Change, against ${Math.round(human)}% for people. ${finding.suggestion}`,
    );
    expect(finding.figures).toEqual({ value: 100, human: expect.closeTo(human), unit: "percent" });
    expect(new Set(finding.examples.map(({ conversation }) => conversation)).size).toBe(3);
    for (const { turn } of finding.examples) expect([5, 6, 7, 8]).toContain(turn);
  });

  test.each([
    ["stage-directions", (content) => `[pause] ${content}`],
    ["markdown", (content) => `**so** ${content}`],
    ["em-dashes", (content) => `so—${content}`],
    ["thanking", (content) => `Thank you. ${content}`],
    ["agreeing", (content) => `You’re right. ${content}`],
    ["echoing", (content) => `A calmer evening look like? ${content}`],
    [
      "long-messages",
      (content) =>
        content
          .split(" ")
          .map((word, place) => `${word} ${place} ${content.length}`)
          .join(" "),
    ],
    ["few-short-replies", (content) => `well one two three four ${content}`],
    ["many-absolutes", (content) => `Always. ${content}`],
    ["many-nonfluencies", (content) => `Um, ${content}`],
    ["same-length", (content) => `${content} `.repeat(12).split(" ").slice(0, 12).join(" ")],
  ])("%s", async (kind, rewrite) => {
    const { findings } = await fromCounts(simulator(({ content }) => ({ content: rewrite(content) })));
    expect(ofKind(findings, kind).examples).toHaveLength(3);
    expect(ofKind(findings, kind).message).not.toMatch(/#|NaN|undefined/);
  });

  test("the conversation is the unit: one that sighs in every turn is not a habit of the setting", async () => {
    const setting = simulator(({ content, index }) => (index === 0 ? { content: `*sighs* ${content}` } : {}));
    expect((await fromCounts(setting)).findings).toEqual([]);
  });

  test.each([{}, { method: psiBench1 }])("turns that only one side reaches are not compared", async (terms) => {
    const longer = cohort("simulator", 30, ({ turn }) => (turn > 10 ? { content: "So — yes." } : {}), 14);
    expect((await fromCounts(settingOf(longer), terms)).findings).toEqual([]);
  });

  test("one cause takes one of the top three places", async () => {
    const { findings } = await fromCounts(
      simulator(({ content, turn }) => ({
        content: `${turn === 1 ? "*sighs* " : ""}${turn === 2 ? "Thanks. " : ""}${content.replace(".", " ").repeat(6)}`,
      })),
    );
    expect(findings.filter(({ topic }) => topic === "length").length).toBeGreaterThan(2);
    expect(new Set(findings.slice(0, 3).map(({ topic }) => topic)).size).toBe(3);
    const sizes = findings.slice(3).map(({ size }) => size);
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
  });

  test("a setting's findings do not depend on the rest of the run", async () => {
    const shorter = settingOf(cohort("short", 20, undefined, 4));
    const comparison = comparisonWith(people, { text });
    const together = await explain(
      [shorter, early, sighing].map((each) => [each, comparison]),
      { quoteBaseline: true },
    );
    expect(together[2]).toEqual(await withText(sighing));
  });
});

describe("incidents", () => {
  const once = (content, count) =>
    simulator(({ index, turn }) => (index === 2 && turn === 9 ? { content } : {}), count);

  test.each([
    ["role-break", "As an AI, I don't have feelings."],
    ["logged-error", "Error: 429 rate limit"],
  ])("one %s among 200 conversations is cited, even past --turns", async (kind, content) => {
    const [finding] = (await fromCounts(once(content, 200), { turns: 4 })).findings;
    expect(finding).toMatchObject({ kind, examples: [{ conversation: "simulator-2", turn: 9 }] });
    expect(finding.figures).toEqual({ value: 0.05, human: 0, unit: "percent" });
  });

  test("it is reported where there are too few conversations for anything else", async () => {
    const { findings, skipped } = await fromCounts(once("Error: 429", 3));
    expect([kindsOf(findings), kindsOf(skipped)]).toEqual([["logged-error"], ["comparison"]]);
  });

  test("people's figure is null where the baseline has no counts", async () => {
    const old = { ...people, signature: { ...people.signature, habits: "habits-0" } };
    expect((await fromCounts(once("Error: 429", 10), {}, old)).findings[0].figures.human).toBeNull();
  });
});

describe("what cannot be compared is skipped", () => {
  test("labels from another labeler", async () => {
    const { findings, skipped } = await fromCounts({ ...early, signature: { ...early.signature, labeler: "other" } });
    expect(findings).toEqual([]);
    expect(ofKind(skipped, "nep").reason).toContain("its labeler is other");
  });

  test("habits of another version, or absent", async () => {
    const stale = { ...sighing, file: "old.jsonl", signature: { ...sighing.signature, habits: "habits-0" } };
    const conversations = sighing.conversations.map(({ turns: { stageDirections, ...turns }, ...entry }) => ({
      ...entry,
      turns,
    }));
    for (const setting of [stale, { ...sighing, file: "old.jsonl", conversations }]) {
      const { findings, skipped } = await fromCounts(setting);
      expect(findings).toEqual([]);
      expect(ofKind(skipped, "stage-directions").reason).toContain("--save old.jsonl");
    }
  });

  test("a fingerprint has findings, but no examples and nothing that needs text", async () => {
    const { findings, skipped } = await withText({ ...sighing, sample: undefined });
    expect(findings).toMatchObject([{ kind: "stage-directions", examples: [] }]);
    expect(kindsOf(skipped)).toEqual(["grammar", "sameness", "phrases", "copied-text"]);
  });

  test("a shipped baseline without its text lacks only phrases and copying", async () => {
    const shipped = { ...people, name: "annomi", version: "annomi-1", about: {} };
    const reason = "it needs the baseline's text: psifi corpus get annomi";
    const hedging = simulator(({ content }) => ({ content: `Maybe, I guess ${content}` }));
    const { findings, skipped } = await fromCounts(hedging, {}, shipped);
    expect(kindsOf(findings)).toContain("many-hedges");
    expect(skipped).toEqual([
      { kind: "phrases", reason },
      { kind: "copied-text", reason },
    ]);
  });

  test.each(BASELINES)("$version ships every rate for every --turns", ({ version }) => {
    const { byTurns, ...header } = loadTextRates(version);
    expect([header, byTurns.length]).toEqual([{ kind: "text-rates", schema: 1 }, 40]);
    for (const rates of byTurns.slice(1))
      expect(Object.values(rates).filter((rate) => rate?.error > 0)).toHaveLength(7);
  });
});

describe("findings from text", () => {
  test("shared openings and phrases are quoted, and cited where they occur", async () => {
    const lines = { 1: "Not sure where to begin.", 6: "Like wading through wet cement." };
    const { findings } = await withText(
      simulator(({ turn, content }) => ({ content: `${lines[turn] ?? ""} ${content}` })),
    );
    expect(ofKind(findings, "same-openings").message).toContain('30 have "not sure where"');
    expect(ofKind(findings, "same-openings").figures.value).toBe(100);
    expect(ofKind(findings, "repeated-phrases").message).toContain('30 have "like wading through wet cement"');
    expect(ofKind(findings, "same-reply-openings").examples.map(({ turn }) => turn)).toEqual([6, 6, 6]);
  });

  test("words are listed as over- and under-used, with a note on topic", async () => {
    const swap = ({ content }) => ({ content: content.replace(/\b(?:dog|boss)\b/g, "tapestry") });
    const { findings } = await withText(simulator(swap, 60));
    const [over, under] = [ofKind(findings, "overused-phrases"), ofKind(findings, "underused-phrases")];
    expect(over.phrases[0]).toMatchObject({ phrase: "tapestry", human: 0 });
    expect(under.phrases.map(({ phrase }) => phrase).sort()).toEqual(["boss", "dog"]);
    expect(over.message).toContain("topic");
  });

  test("one conversation's words are never quoted, however often it or they are repeated", async () => {
    const [own, ...others] = cohort("simulator", 20, ({ index, content }) =>
      index === 0 ? { content: `Zelda Quill lives on Elm. ${content}`.repeat(5) } : {},
    );
    const explanation = await withText(settingOf([...Array(15).fill(own), ...others]));
    expect(explanation.skipped).toEqual([]);
    expect(JSON.stringify(explanation)).not.toMatch(/zelda|quill/i);
  });

  test("text copied from the baseline is cited and not quoted", async () => {
    const long = text.flatMap(({ messages }) => messages).filter(({ content }) => content.split(" ").length > 20);
    const copier = simulator(({ index, turn }) => (turn === 3 && index < 15 ? { content: long[index].content } : {}));
    const finding = ofKind((await withText(copier)).findings, "copied-text");
    expect(finding.figures).toEqual({ value: 50, human: 0, unit: "percent" });
    expect(finding.examples.map(({ turn }) => turn)).toEqual([3, 3, 3]);
    expect(finding.message).not.toContain('"');
  });

  test("a patient who says no words at all is explained, not an error", async () => {
    const { findings, skipped } = await withText(simulator(() => ({ content: "…" })));
    expect(kindsOf(findings)).toContain("short-messages");
    expect(ofKind(skipped, "grammar").reason).toContain("5 conversations that differ");
  });
});
