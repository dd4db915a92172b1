import { expect, test } from "vitest";
import { checkAsJunit } from "../../src/check/junit.ts";
import { changeCells, checkAsMarkdown, renderCheck, shownChanges } from "../../src/check/text.ts";
import { check } from "../../src/index.ts";
import { AGAINST_PEOPLE, people, setting } from "../people.ts";

const run = (options) => setting("run", people(20, { profiles: 10, ...options }));
const result = await check(run({ seed: 4, words: 120 }), {
  ...AGAINST_PEOPLE,
  against: run({ seed: 2 }),
  tolerance: 90,
  method: "standard-1",
});
const texts = [renderCheck, checkAsMarkdown, checkAsJunit].map((render) => render(result).replace(/\s+/g, " "));

test("a drop beyond chance and within the tolerance is called that", () => {
  expect(result.test.changes.length).toMatchObject({
    verdict: "no detectable change",
    outcome: "fell, within tolerance",
  });
  for (const text of texts) expect(text).toMatch("fell, within tolerance");
  expect(texts[0]).toMatch(/Passed: .*Length.* fell, within the tolerance\.$/);
});

test("old, new and change add up, or the text gives the plain difference and the reason", () => {
  for (const [, change] of shownChanges(result.test)) {
    expect(change.new - change.old - change.offset).toBeCloseTo(change.change.value, 9);
  }
  const { length } = result.test.changes;
  const notesFor = (old, next, value) => {
    const change = { ...length, old, new: next, offset: next - old - value, change: { ...length.change, value } };
    const edited = { ...result, test: { ...result.test, changes: { overall: change } } };
    return [renderCheck, checkAsMarkdown, checkAsJunit].map((render) => render(edited).replace(/\s+/g, " "));
  };
  for (const text of notesFor(83.5, 42.4, -41.6))
    expect(text).toMatch("New minus old is -41.1 for Overall. The change");
  for (const text of notesFor(1.04, 2.06, 1.02)) expect(text).toMatch("Rounding can put a change 0.1 away");
  for (const text of notesFor(3, 1, -2)) expect(text).not.toMatch(/new minus old/i);
});

test("between runs of one size, today's method gives exactly new minus old", async () => {
  const { test: design } = await check(run({ seed: 4, words: 120 }), { ...AGAINST_PEOPLE, against: run({ seed: 2 }) });
  expect(design.permutations).toBe(1999);
  for (const change of Object.values(design.changes))
    expect(change.change.value).toBeCloseTo(change.new - change.old, 9);
});

test("a change that rounds to nothing has no sign", () => {
  const change = { ...result.test.changes.length, change: { value: -0.04, low: -0.049, high: -0 } };
  expect(changeCells("length", change, result).slice(3, 5)).toEqual(["0.0", "0.0 to 0.0"]);
});

test("two runs of one name are told apart", () => {
  for (const text of texts) expect(text).toMatch("Old run: run (before). New run: run (after).");
});
