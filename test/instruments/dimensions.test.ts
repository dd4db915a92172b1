import { expect, test } from "vitest";
import { analyze } from "../../src/index.ts";
import { saying, setting } from "../people.ts";

const words = (count) => Array.from({ length: count }, (_, index) => `w${index}`).join(" ");

async function scored(ours, theirs, options = {}) {
  const result = await analyze(setting("a", ours), { labeler: "given", baseline: setting("b", theirs), ...options });
  return result.settings[0];
}

test("length compares the distributions of log length", async () => {
  const [ours, theirs] = [
    [1, 3, 3, 5, 8],
    [2, 2, 4, 4, 4],
  ].map((lengths) => lengths.map((count) => saying(words(count))));
  // 100 * np.exp(-scipy.stats.wasserstein_distance(np.log(ours), np.log(theirs)))
  expect((await scored(ours, theirs)).scores.length.value).toBeCloseTo(63.09573444801933, 10);
});

test("NEP weights each turn by the setting's messages", async () => {
  const turn = (nep) => ({ content: "so it goes", nep });
  const theirs = Array.from({ length: 5 }, () => saying(turn("filler"), turn("problem")));
  const ours = [...Array(10).fill(saying(turn("filler"))), ...Array(5).fill(saying(turn("filler"), turn("change")))];
  // Turn 1 has distance 0 and 15 messages; turn 2 has distance 1 and 5.
  expect((await scored(ours, theirs)).scores.nep.value).toBeCloseTo(75, 10);
});

test("markers score each kind's rate and prevalence apart", async () => {
  const { scores, stats } = await scored(
    Array(5).fill(saying("always never sad here")),
    Array(5).fill(saying("always um you there")),
  );
  expect(stats.markers).toEqual({
    absolutist: { rate: 500, prevalence: 100 },
    depressive: { rate: 250, prevalence: 100 },
    nonfluency: { rate: 0, prevalence: 0 },
    combined: { rate: 750, prevalence: 100 },
  });
  expect(scores.markers.value).toBeCloseTo((100 * (5.5 / 10.5 + 1 + 4 * (0.5 / 5.5))) / 6, 10);
});

test("diversity is the ratio of MTLDs, when each side has one value", async () => {
  const [ours, theirs] = ["a ".repeat(60), "a b ".repeat(30)].map((text) => Array(5).fill(saying(text)));
  const { scores, stats } = await scored(ours, theirs);
  expect(stats.mtldMedian).toBe(2);
  expect(scores.diversity.value).toBeCloseTo((100 * 2) / 3, 10);
});

test("a conversation without an MTLD is left out and counted", async () => {
  const repeating = Array(5).fill(saying("a b ".repeat(30)));
  const { scores, stats } = await scored(
    [...repeating, saying(words(60)), saying("..."), saying("so so short")],
    repeating,
  );
  expect(stats.mtld).toMatchObject({ conversations: 5, leftOut: 3 });
  expect(scores.diversity.value).toBe(100);
});

test("one MTLD is too few for a score", async () => {
  const long = saying("a b ".repeat(30));
  const { scores } = await scored([long, ...Array(4).fill(saying("too short"))], Array(5).fill(long));
  expect(scores.diversity).toEqual({ value: null, reason: expect.stringMatching(/only one conversation has an MTLD/) });
});

test("only turns that five conversations reach on both sides are scored", async () => {
  const short = Array(5).fill(saying("one", "two words"));
  const { scores, stats } = await scored([...short.slice(1), saying("one", "two words", words(99))], short);
  expect(stats.byTurn).toHaveLength(2);
  expect(scores.length.value).toBe(100);
});

test("psi-bench counts a phrase across two turns in its rate, and not in its prevalence", async () => {
  const ours = Array(5).fill(saying("thank you", "know that"));
  const { stats } = await scored(ours, ours, { method: "psi-bench" });
  expect(stats.markers.nonfluency).toEqual({ rate: 250, prevalence: 0 });
});
