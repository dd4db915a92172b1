import { expect, test } from "vitest";
import { agreement } from "../../src/agreement/agreement.ts";
import { dataPath } from "./data.ts";

const ANNOMI = dataPath("ratings", "annomi-client-talk.csv");
const VERA = dataPath("ratings", "vera-mh-clinicians.csv");
const VERA_COLUMNS = {
  itemColumn: ["conversation_id"],
  raterColumn: "clinician_id",
  labelColumn: ["clinician_guides"],
};

// statsmodels' fleiss_kappa, krippendorff.alpha, and irrCAC.raw.CAC(ratings).gwet() with its analytic interval.
test.each([
  [ANNOMI, {}, 212, 10, [0.700314, 0.466889, 0.467141, 0.583149], [0.537077, 0.629221]],
  [VERA, VERA_COLUMNS, 90, 6, [0.77037, 0.623634, 0.625028, 0.711747], [0.626645, 0.796849]],
])("%s", async (path, options, items, raters, values, [low, high]) => {
  const [figures] = (await agreement([path], options)).comparisons;
  expect([figures.items, figures.raters.length]).toEqual([items, raters]);
  const names = ["exactAgreement", "fleissKappa", "krippendorffAlpha", "gwetAc1"];
  expect(names.map((name) => Number(figures[name].value.toFixed(6)))).toEqual(values);
  expect(Math.abs(figures.gwetAc1.low - low)).toBeLessThan(0.01);
  expect(Math.abs(figures.gwetAc1.high - high)).toBeLessThan(0.01);
});

test("Cohen's kappa of AnnoMI's raters 0 and 1", async () => {
  // sklearn.metrics.cohen_kappa_score
  const [figures] = (await agreement([ANNOMI], { raters: ["0", "1"] })).comparisons;
  expect(figures.cohenKappa.value).toBeCloseTo(0.5504, 6);
});
