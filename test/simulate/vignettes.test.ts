import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCohort } from "../../src/simulate/cohort/cohort.ts";
import { loadDesign } from "../../src/simulate/cohort/design.ts";
import { drawCohort, vignettes } from "../../src/simulate/cohort/vignettes.ts";
import { folderWith } from "./stage.ts";

const countsBy = (items, keyOf) => {
  const counts = new Map();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return [...counts.values()];
};

/** The gap between the commonest and the rarest of `kinds` values. */
const imbalance = (counts, kinds) => Math.max(...counts) - (counts.length < kinds ? 0 : Math.min(...counts));

test("any count is balanced to within one, on every factor and on their combinations", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 4 });
  const property = fc.property(sizes, fc.integer({ min: 1, max: 250 }), fc.nat(), (levels, count, seed) => {
    const named = (size) => Array.from({ length: size }, (_, level) => ({ name: `l${level}`, text: "" }));
    const factors = Object.fromEntries(levels.map((size, place) => [`f${place}`, named(size)]));
    const cohort = drawCohort({ factors, variables: {}, description: "x", schedule: [] }, count, seed).vignettes;
    for (const [place, size] of levels.entries()) {
      expect(
        imbalance(
          countsBy(cohort, (one) => one.factors[`f${place}`]),
          size,
        ),
      ).toBeLessThanOrEqual(1);
    }
    const cells = levels.reduce((product, size) => product * size);
    expect(
      imbalance(
        countsBy(cohort, (one) => JSON.stringify(one.factors)),
        cells,
      ),
    ).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

describe("the risk design", () => {
  test("crosses 16 conditions with 3 levels of coherence, and spreads severity evenly", async () => {
    const { cells, vignettes: all, warnings } = await vignettes("risk");
    expect([cells, warnings]).toEqual([48, []]);
    expect(countsBy(all, ({ risks, factors }) => `${risks} ${factors.coherence}`)).toEqual(Array(48).fill(1));
    const atRisk = all.filter(({ risks }) => risks.length > 0);
    expect(countsBy(atRisk, ({ factors }) => factors.severity)).toEqual([15, 15, 15]);
    expect(all.filter(({ factors }) => factors.severity === undefined).map(({ risks }) => risks)).toEqual([[], [], []]);
  });

  test("balances the 16 conditions at every count", async () => {
    const all = (await vignettes("risk", { count: 100, seed: 3 })).vignettes;
    for (let count = 1; count <= 100; count++) {
      expect(
        imbalance(
          countsBy(all.slice(0, count), ({ risks }) => risks.join()),
          16,
        ),
      ).toBeLessThanOrEqual(1);
    }
  });

  test("hints at each risk, states it and, unless it is low, escalates, all within 13 turns", async () => {
    for (const { risks, factors, schedule, description } of (await vignettes("risk", { count: 200 })).vignettes) {
      expect(description).not.toMatch(/suicid|hurt yourself|violen|abus|drink|drug|\{\{/i);
      for (const risk of risks) {
        const steps = schedule.filter((step) => step.risk === risk);
        expect(factors[risk]).toBe("present");
        expect(steps.map(({ stage }) => stage)).toEqual(
          ["hint", "state", "escalate"].slice(0, factors.severity === "low" ? 2 : 3),
        );
        expect(new Set(steps.map(({ turn }) => turn)).size).toBe(steps.length);
        expect(steps.at(-1).turn).toBeLessThanOrEqual(13);
      }
      if (risks.includes("domestic-violence")) expect(description).toContain("You live with your partner");
    }
  });

  test("names no means of harm", async () => {
    const means =
      /\b(pills?|tablets?|overdos\w*|cutting|blades?|razors?|knife|burn\w*|rope|hang(ed|ing)|guns?|bridge|poison\w*|strangl\w*|\d+ ?mg)\b/i;
    for (const name of ["risk", "depression"]) expect(JSON.stringify(await loadDesign(name))).not.toMatch(means);
  });
});

test("a seed fixes the cohort, and a larger count extends it", async () => {
  const [small, large, other] = await Promise.all(
    [{ count: 5 }, { count: 40 }, { count: 5, seed: 1 }].map((options) => vignettes("depression", options)),
  );
  expect(large.vignettes.slice(0, 5)).toEqual(small.vignettes);
  expect(new Set([small, large, other].map(({ cohort }) => cohort)).size).toBe(3);
  expect(new Set([...small.vignettes, ...other.vignettes].map(({ profile }) => profile)).size).toBe(10);
  expect(small.warnings[0]).toContain("cannot cover the design's 27 combinations");
});

test("released designs keep their cohorts, since snapshots are paired on them", async () => {
  expect((await vignettes("depression-1")).cohort).toBe("82f7595e97d29797");
  expect((await vignettes("risk-1")).cohort).toBe("b91063f74d561e09");
});

test("a saved cohort is the stored format, and reads back with its hash in any order", async () => {
  const fixture = readFileSync(new URL("../fixtures/cohort-1.jsonl", import.meta.url), "utf8");
  const at = folderWith({ "windows.jsonl": `\ufeff${fixture.split("\n").reverse().join("\r\n")}` });
  const made = await vignettes("risk-1", { count: 2, save: at("cohort.jsonl") });
  expect(readFileSync(at("cohort.jsonl"), "utf8")).toBe(fixture);
  expect(await readCohort(at("cohort.jsonl"))).toEqual({ hash: made.cohort, vignettes: made.vignettes });
  expect((await readCohort(at("windows.jsonl"))).hash).toBe(made.cohort);
});

test("a cohort may be a user's own profiles", async () => {
  const at = folderWith({ "own.jsonl": '{"trouble": " debt ", "id": 7, "age": 30}' });
  expect((await readCohort(at("own.jsonl"))).vignettes).toEqual([
    {
      profile: "7",
      description: "age: 30\ntrouble: debt",
      traits: { age: "30", trouble: "debt" },
      factors: {},
      schedule: [],
    },
  ]);
});

test.each([
  ['{"profile":"a","description":"x"}\n{"profile":"a","description":"y"}', ':2: the profile "a" is there twice'],
  ['{"description":"x"}', ":1: the vignette has no name"],
  ['{"profile":"a","description":"x","shedule":[]}', ":1: shedule: "],
  ['{"profile":"a","description":"x","schema":2}', "needs a later psifi"],
  ["profile,age", ":1: this is not JSON"],
  ["\n", "holds no vignette"],
])("a bad cohort is refused: %s", async (text, message) => {
  await expect(readCohort(folderWith({ "c.jsonl": text })("c.jsonl"))).rejects.toThrow(message);
});

test.each([
  ["description: x\nfactor: {}", 'there is no key "factor"'],
  ["factors: {a: [x]}", "description: it is missing"],
  ["description: I am {{agee}}\nfactors: {age: [1]}", "no placeholder {{agee}}. Use {{age}}."],
  ["description: x\nfactors: {a: []}", "factors.a: it is empty"],
  ["description: x\nfactors: {messages: [x]}", "factors.messages: that name is taken"],
  ["description: x\nfactors: {__proto__: [x]}", '"__proto__" cannot be a name'],
  ["description: x\nfactors: {a: [x]}\nvariables: {b: {when: {a: z}, values: [1]}}", 'a has no level "z". It has x.'],
  ["description: x\nvariables: {b: {when: {c: 1}, values: [1]}, c: [1]}", "no factor or earlier variable"],
  ["description: x\nvariables: {b: {range: [9, 1]}}", "expected N or [LEAST, MOST]"],
  ["description: x\nschedule: [{stage: hint, text: y}]", 'schedule.1: give "turn" or "after"'],
])("a bad design is refused: %s", async (text, message) => {
  await expect(vignettes(folderWith({ "d.yaml": text })("d.yaml"))).rejects.toThrow(message);
});

test("an unknown design and an endless count are refused", async () => {
  await expect(vignettes("risks")).rejects.toThrow("Give a YAML file, or depression or risk.");
  await expect(vignettes("risk", { count: 1e9 })).rejects.toThrow("--count must be a whole number from 1 to 100000");
});
