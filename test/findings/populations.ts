import { measureTexts } from "../../src/fingerprint/build.ts";
import { planMeasuring } from "../../src/fingerprint/plan.ts";
import { byContent } from "../../src/fingerprint/population.ts";
import { drawSample } from "../../src/fingerprint/sample.ts";
import { standard1 } from "../../src/instruments/methods/standard.ts";
import { sampleOf, seededRandom } from "../../src/stats/random.ts";

const plan = await planMeasuring({ labeler: "given" });

/** Every conversation beside its numbers. */
export function measured(records, labeler = "given") {
  const conversations = records.map((record) => ({ metadata: {}, ...record }));
  return measureTexts([{ name: "", conversations }], {
    ...plan,
    signature: { ...plan.signature, labeler },
    sampleSize: Infinity,
  })[0].excerpts;
}

export function populationOf(name, excerpts) {
  const conversations = excerpts.map(({ entry }) => entry).sort(byContent);
  return { name, signature: plan.signature, conversations, sample: drawSample(excerpts, plan.sampleSize) };
}

export function comparisonWith(people, { text = undefined, ...terms } = {}) {
  const baseline = { version: "own-test", about: null, text: text ?? { remedy: "it is a fingerprint" }, ...people };
  const panel = { version: baseline.version, members: [baseline] };
  const run = { baseline: people.conversations, settings: [] };
  return {
    method: standard1,
    baseline,
    panel,
    run,
    dimensions: Object.keys(standard1.dimensions),
    turns: undefined,
    seed: 0,
    ...terms,
  };
}

const WORDS = (
  "I my the and to it is was work home sister tired sleep week boss rent dog money night call friend went have " +
  "feel bad late school car house dinner alone never about with when but so not very long day again phone mother"
).split(" ");

/** Conversations of random words and labels. `alter` returns what to change in a patient's message; turns count from 1. */
export function cohort(name, count, alter = () => ({}), turns = 10) {
  const random = seededRandom(name);
  const pick = (items) => sampleOf(items, 1, random)[0];
  return Array.from({ length: count }, (_, index) => {
    const longest = 6 + random(30);
    const messages = Array.from({ length: turns }, (_, turn) => {
      const content = `${Array.from({ length: 1 + random(longest) }, () => pick(WORDS)).join(" ")}.`;
      const nep = pick(["problem", "problem", "problem", "transition", "filler", "filler", "change"]);
      const message = { role: "patient", content, nep, valence: pick(["negative", "neutral", "positive"]) };
      return [
        { role: "therapist", content: "What would a calmer evening look like?" },
        { ...message, ...alter({ content, turn: turn + 1, index }) },
      ];
    });
    return { id: `${name}-${index}`, messages: messages.flat() };
  });
}
