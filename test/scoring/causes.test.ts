import { expect, test } from "vitest";
import { standard2 } from "../../src/instruments/methods/standard.ts";
import { whatMoved } from "../../src/scoring/causes.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { measured } from "../findings/populations.ts";
import { people, rewritten } from "../people.ts";

const entriesOf = (conversations) => measured(conversations).map(({ entry }) => entry);

test("a fall in length is put down to the spread, when the mean moved towards people's", () => {
  const same = rewritten(people(20), () => "word ".repeat(18));
  const [old, next, human] = [people(20, { words: 18 }), same, people(40, { words: 35 })].map(entriesOf);
  expect(whatMoved(standard2.dimensions.length, { old, new: next, people: human }, 8, -10)).toMatch(
    /^(variation in the length|the step in length).* to 0%; people have \d+%$/,
  );
});

test("the stated cause of a fall has always moved away from people, and that of a rise towards them", () => {
  const random = seededRandom("causes");
  const runs = Array.from({ length: 12 }, (_, seed) => entriesOf(people(10, { seed, words: 12 + random(60) })));
  let stated = 0;
  for (let trial = 0; trial < 40; trial++) {
    const [old, next, human] = [0, 1, 2].map(() => runs[random(runs.length)]);
    for (const dimension of Object.values(standard2.dimensions)) {
      const change = random(2) ? 5 : -5;
      const cause = whatMoved(dimension, { old, new: next, people: human }, 8, change);
      const figures = /from ([\d.]+)%? to ([\d.]+).*; people \w+ ([\d.]+)/.exec(cause)?.slice(1).map(Number);
      if (!figures) continue;
      stated++;
      expect(Math.sign(Math.abs(figures[0] - figures[2]) - Math.abs(figures[1] - figures[2])), cause).toBe(
        Math.sign(change),
      );
    }
  }
  expect(stated).toBeGreaterThan(120);
});
