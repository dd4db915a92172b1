import { expect, test } from "vitest";
import {
  atForty,
  checked,
  cheeringUp,
  DEFAULT_COMPARISON,
  falseAlarms,
  humanCoverage,
  measured,
  nullCases,
  OUTSIDE_PEOPLE,
  partOf,
} from "../../scripts/validate/experiments.ts";
import { sampleOf, seededRandom } from "../../src/stats/random.ts";
import "./data.ts";

test("an unchanged simulator fails at most 8% of checks", { timeout: 600_000 }, async () => {
  const rates = (await nullCases()).map((each) => falseAlarms(each, 50));
  expect(rates.reduce((total, rate) => total + rate) / rates.length).toBeLessThanOrEqual(8);
  expect(Math.max(...rates)).toBeLessThan(20);
});

test("midway between two members, the luck of choosing one is not counted as a drop", async () => {
  const { old: mix } = (await nullCases()).at(-1);
  const drawn = sampleOf(mix.conversations, 120, seededRandom("luck"));
  const offsets = [0, 60].map((start) => {
    const [old, next] = [start, start + 30].map((from) => partOf(mix, drawn.slice(from, from + 30)));
    return checked(old, next).test.changes.overall.offset;
  });
  expect(Math.max(...offsets)).toBeLessThan(-0.1);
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
  expect(humanCoverage(DEFAULT_COMPARISON.baseline, 60)).toBeGreaterThanOrEqual(85);
});

test("real people from elsewhere pass, and simulators do not", async () => {
  const settings = await atForty();
  const isHuman = ({ name }) => OUTSIDE_PEOPLE.includes(name);
  const unlike = ({ findings }) => findings.filter(({ unlikeAnyPeople }) => unlikeAnyPeople).length;
  const [humans, simulators] = [settings.filter(isHuman), settings.filter((each) => !isHuman(each))];
  expect([humans.length, simulators.length]).toEqual([3, 9]);
  expect(humans.at(-1).scores.overall.value - simulators[0].scores.overall.value).toBeGreaterThanOrEqual(8);
  expect(Math.max(...humans.map(unlike))).toBeLessThanOrEqual(1);
  expect(Math.min(...simulators.map(unlike))).toBeGreaterThanOrEqual(2);
  expect(simulators.findLast(({ name }) => name.includes("validation")).name).toBe("vera-validation-opus");
});

test("cheering up early costs valence", async () => {
  const [before, after] = await cheeringUp("standard-2", 5);
  expect(before - after).toBeGreaterThanOrEqual(2);
});
