import { expect, test } from "vitest";
import { maxTTest } from "../../src/stats/permutation.ts";

const SPLITS = [-9, -7, -5, -3, -1, 1, 3, 5, 7, 9];

test("the most extreme of ten splits has p = 0.1, whatever the series is centred on", () => {
  const [change] = maxTTest([SPLITS.map((value) => value + 100)], 0.1);
  expect(change.p).toBe(0.1);
  expect(change.value).toBeCloseTo(-9);
  expect(change.high).toBeCloseTo(-2);
});

test("a second series costs significance only where it is extreme in other splits", () => {
  expect(maxTTest([SPLITS, SPLITS.map((value) => value * 50)], 0.1)[0].p).toBe(0.1);
  expect(maxTTest([SPLITS, SPLITS.toReversed()], 0.1)[0].p).toBe(0.2);
});

test("a series that never varies shows nothing, and costs the others nothing", () => {
  const [moving, still] = maxTTest([SPLITS, SPLITS.map(() => 4)], 0.1);
  expect(moving.p).toBe(0.1);
  expect(still).toMatchObject({ value: 0, p: 1, deviation: 0 });
});
