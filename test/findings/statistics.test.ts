import { expect, test } from "vitest";
import { logOddsScore } from "../../src/stats/log-odds.ts";
import { permutedDifferences } from "../../src/stats/permutation.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { criticalValue, rateOf } from "../../src/stats/rate.ts";

test("critical values", () => {
  // scipy.stats.t.isf(0.0025, 9), t.isf(0.000625, 39), norm.isf(5e-8)
  expect(criticalValue(0.005, 9)).toBeCloseTo(3.68966, 2);
  expect(criticalValue(0.00125, 39)).toBeCloseTo(3.47992, 3);
  expect(criticalValue(1e-7, Infinity)).toBeCloseTo(5.32672, 3);
});

test("a rate's error treats the conversation as the unit", () => {
  const totals = [10, 40, 25, 50, 30];
  const rate = rateOf([0, 30, 2, 41, 5].map((amount, index) => [amount, totals[index]]));
  // statsmodels: WLS(amounts / totals, ones, weights=totals).fit(cov_type="HC1").bse[0] / (78 / 155)
  expect(rate).toMatchObject({ value: 78 / 155, error: expect.closeTo(0.347433, 6), conversations: 5 });
  expect(
    rateOf([
      [0, 0],
      [1, 2],
    ]),
  ).toBeNull();
});

test("log-odds with an informative prior", () => {
  const people = { count: 10, squares: 10, words: 4000, conversations: 160 };
  // NumPy: (log(34 / 1466) - log(14 / 4486)) / sqrt(1 / 34 + 1 / 14)
  expect(logOddsScore({ count: 30, squares: 30, words: 1000, conversations: 40 }, people)).toBeCloseTo(6.316183, 6);
  // The same thirty uses, all in one conversation.
  expect(logOddsScore({ count: 30, squares: 900, words: 1000, conversations: 40 }, people)).toBeLessThan(1.5);
});

test("permuted differences start with the observed one, and cover every split", () => {
  const parts = (amounts, totals) => [{ amounts: new Float64Array(amounts), totals: new Float64Array(totals) }];
  const [series] = permutedDifferences(parts([1, 3], [2, 6]), parts([2], [2]), 50, seededRandom(1));
  expect(series[0]).toBe(4 / 8 - 2 / 2);
  expect(new Set(series)).toEqual(new Set([4 / 8 - 2 / 2, 5 / 8 - 1 / 2, 3 / 4 - 3 / 6]));
});
