import fc from "fast-check";
import { expect, test } from "vitest";
import { figuresOf } from "../../src/agreement/comparisons.ts";
import {
  addTally,
  cohenKappa,
  confusionMatrix,
  consensus,
  exactAgreement,
  fleissKappa,
  gwetAc1,
  krippendorffAlpha,
  majorityRate,
  pairedConfusionMatrix,
  tallyOf,
} from "../../src/stats/agreement.ts";
import { seededRandom } from "../../src/stats/random.ts";

const digits = (text) => text.split(" ").map((item) => [...item].map(Number));

test("two raters", () => {
  const items = digits("00 00 00 01 02 11 11 10 22 21");
  const tally = tallyOf(items, 3);
  expect([exactAgreement(tally), majorityRate(tally)]).toEqual([0.6, 0.45]);
  // sklearn.metrics.cohen_kappa_score(a, b) and confusion_matrix(a, b)
  expect(cohenKappa(tally)).toBeCloseTo(0.375, 12);
  expect(confusionMatrix(items, 3)).toEqual(digits("311 120 011"));
  // statsmodels.stats.inter_rater.fleiss_kappa(aggregate_raters(np.c_[a, b])[0])
  expect(fleissKappa(tally)).toBeCloseTo(0.37007874015748027, 12);
});

test("four raters, with gaps", () => {
  const tally = tallyOf(digits("000 1121 2222 2222 1111 0123 3333 0010 1111 444 00"), 5);
  // krippendorff.alpha(ratings, level_of_measurement="nominal")
  expect(krippendorffAlpha(tally)).toBeCloseTo(0.743421052631579, 12);
  // irrCAC.raw.CAC(ratings, digits=6).fleiss() and .gwet()
  expect(exactAgreement(tally)).toBeCloseTo(0.818182, 6);
  expect(fleissKappa(tally)).toBeCloseTo(0.762483, 6);
  expect(gwetAc1(tally)).toBeCloseTo(0.775152, 6);
});

test("pairs of ratings are counted each way round", () => {
  expect(pairedConfusionMatrix(digits("001 11"), 2)).toEqual(digits("22 22"));
});

test("a consensus needs one class ahead of the rest", () => {
  expect([...digits("1 011 0122 01 0011"), []].map(consensus)).toEqual([1, 1, 2, undefined, undefined, undefined]);
});

test("tallies add up", () => {
  const items = fc.array(fc.array(fc.nat(2), { minLength: 2, maxLength: 5 }));
  const property = fc.property(items, items, (some, more) => {
    const all = [...digits("01"), ...some];
    const sum = tallyOf(all, 3);
    addTally(sum, tallyOf(more, 3));
    for (const coefficient of [exactAgreement, cohenKappa, fleissKappa, krippendorffAlpha, gwetAc1]) {
      expect(coefficient(sum)).toBeCloseTo(coefficient(tallyOf([...all, ...more], 3)), 9);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("intervals keep their coverage when agreement varies by conversation", () => {
  const classes = ["a", "b", "c"];
  let covered = 0;
  for (let trial = 0; trial < 200; trial++) {
    const random = seededRandom("coverage", trial);
    const items = Array.from({ length: 30 }, (_, conversation) => {
      // The second rater copies the first 90% or 10% of the time, and else guesses: kappa is 0.5.
      const copies = random(2) ? 9 : 1;
      return Array.from({ length: 8 }, (_, turn) => {
        const first = classes[random(3)];
        const labels = new Map([
          ["x", first],
          ["y", random(10) < copies ? first : classes[random(3)]],
        ]);
        return { key: `${conversation}:${turn}`, conversation: String(conversation), labels };
      });
    }).flat();
    const { low, high } = figuresOf(items, { classes, seed: trial }).cohenKappa;
    if (low <= 0.5 && 0.5 <= high) covered++;
  }
  expect(covered).toBeGreaterThanOrEqual(180);
  expect(covered).toBeLessThan(199);
});

test("bundling many items leaves the interval as wide as the binomial's", () => {
  const items = Array.from({ length: 10_000 }, (_, index) => ({
    key: String(index),
    labels: new Map().set("x", "a").set("y", index % 2 ? "a" : "b"),
  }));
  const { low, high } = figuresOf(items, { classes: ["a", "b"], seed: 0 }).exactAgreement;
  expect((high - low) / (2 * 1.96 * Math.sqrt(0.25 / 10_000))).toBeCloseTo(1, 1);
});
