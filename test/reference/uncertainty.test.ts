import { expect, test } from "vitest";
import { checked, DEFAULT_COMPARISON, measured, SIMULATORS } from "../../scripts/validate/data.ts";
import { falseAlarms, humanCoverage, nullCases } from "../../scripts/validate/experiments.ts";
import { scoreSetting } from "../../src/scoring/score.ts";
import "./data.ts";

test("an unchanged simulator fails at most 8% of checks", { timeout: 600_000 }, async () => {
  const rates = (await nullCases()).map((each) => falseAlarms(each, 50));
  expect(rates.reduce((total, rate) => total + rate) / rates.length).toBeLessThanOrEqual(8);
  expect(Math.max(...rates)).toBeLessThan(20);
});

test("real changes are caught", async () => {
  const [gemini, opus, concept] = await Promise.all(
    ["validation-gemini", "validation-opus", "concept-opus"].map((name) => measured(`vera-${name}`)),
  );
  expect(checked(gemini, opus).passed).toBe(false);
  expect(checked(opus, concept).passed).toBe(false);
  expect(checked(concept, opus).test.changes.overall.verdict).toBe("improved");
});

test("people reach the human range", { timeout: 600_000 }, async () => {
  expect(humanCoverage(await measured("esconv"), 60)).toBeGreaterThanOrEqual(85);
});

test.each(SIMULATORS)("%s falls below it", async (name) => {
  const { overall } = scoreSetting(await measured(name), DEFAULT_COMPARISON).scores;
  expect(overall.high).toBeLessThan(overall.human.low);
});
