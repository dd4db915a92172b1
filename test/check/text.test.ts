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
  let uneven = 0;
  for (const [name, change] of shownChanges(result.test)) {
    expect(change.new - change.old - change.offset).toBeCloseTo(change.change.value, 9);
    const [title, ...cells] = changeCells(name, change, result);
    const [old, next, value] = cells.map(Number.parseFloat);
    if (Math.abs(next - old - value) < 0.01) continue;
    uneven++;
    for (const text of texts.slice(0, 2)) expect(text).toMatch(`${(next - old).toFixed(1)} for ${title}`);
  }
  expect(uneven).toBeGreaterThan(0);
  for (const text of texts) expect(text).toMatch("The change differs by rounding");
});

test("a change that rounds to nothing has no sign", () => {
  const change = { ...result.test.changes.length, change: { value: -0.04, low: -0.049, high: -0 } };
  expect(changeCells("length", change, result).slice(3, 5)).toEqual(["0.0", "0.0 to 0.0"]);
});

test("two runs of one name are told apart", () => {
  for (const text of texts) expect(text).toMatch("Old run: run (before). New run: run (after).");
});
