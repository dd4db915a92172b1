import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { blind } from "../../src/index.ts";
import { people, setting } from "../people.ts";

/** Three settings and people, five excerpts each. The wordier a setting, the lower psifi scores it. */
export async function workedStudy(out) {
  const settings = [
    ["brief", 34],
    ["chatty", 70],
    ["wordy", 150],
  ].map(([name, words], seed) => setting(name, people(8, { words, seed })));
  const baseline = setting("clinic", people(30, { seed: 99 }));
  const study = await blind(settings, { baseline, labeler: "none", dimensions: ["length"], excerpts: 5, out });
  return { ...study, sources: JSON.parse(readFileSync(study.key, "utf8")).sources };
}

/** Each rater's ratings of each source's five excerpts. A 4 or a 5 goes with the guess of a person. */
const RATINGS = {
  Ana: { brief: [4, 3, 4, 2, 3], chatty: [1, 2, 2, 1, 3], wordy: [2, 3, 2, 4, 2], clinic: [5, 4, 5, 3, 4] },
  Ben: { brief: [3, 3, 5, 2, 4], chatty: [2, 1, 3, 1, 2], wordy: [2, 2, 3, 3, 1], clinic: [4, 4, 5, 4, 5] },
};

export function workedAnswers({ sources }, rater) {
  return sources.flatMap(({ name, excerpts }) =>
    excerpts.map(({ excerpt }, index) => {
      const realism = RATINGS[rater][name][index];
      return { excerpt, realism, guess: realism > 3 ? "person" : "simulation" };
    }),
  );
}

const near = (value, low, high) => ({
  value: expect.closeTo(value, 9),
  low: expect.closeTo(low, 2),
  high: expect.closeTo(high, 2),
});

/** From scipy (t.interval, spearmanr), the roots of Wilson's equation, and the Python package krippendorff. */
export const WORKED_FIGURES = {
  raters: ["Ana", "Ben"].map((name) => ({ name, answered: 20 })),
  sources: [
    {
      name: "clinic",
      people: true,
      realism: near(4.3, 3.592, 5),
      takenForPerson: near(0.9, 0.463, 0.989),
      score: null,
    },
    { name: "brief", realism: near(3.3, 2.172, 4.428), takenForPerson: near(0.4, 0.118, 0.769) },
    { name: "wordy", realism: near(2.4, 1.479, 3.321), takenForPerson: near(0.1, 0.011, 0.537) },
    { name: "chatty", realism: near(1.8, 1, 2.633), takenForPerson: near(0, 0, 0.4345) },
  ],
  agreement: { realism: { value: expect.closeTo(0.7721202, 6) }, guess: { value: expect.closeTo(0.5714286, 6) } },
  rankCorrelation: { value: expect.closeTo(0.5, 9), settings: 3 },
};
