import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { ABBREVIATIONS, askWink, knownAnswer } from "../../src/text/full-stop.ts";

const inEachCase = (word) => [word, word.toUpperCase(), word[0].toUpperCase() + word.slice(1)];
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

function disagreements(lefts, rights) {
  const cases = lefts.flatMap((left) => rights.map((right) => [left, right, knownAnswer(left, right)]));
  const answered = cases.filter(([, , answer]) => answer !== undefined);
  expect(answered.length).toBeGreaterThan(cases.length / 2);
  return answered.filter(([left, right, answer]) => answer !== askWink(`${left}. ${right}`));
}

test("the answers written out are wink-nlp's, after every initial and abbreviation", () => {
  const initials = LETTERS.flatMap((first) => [first, ...LETTERS.map((second) => `${first}.${second}`)]);
  const lefts = [...initials, ...ABBREVIATIONS, "ph.d", "é", "я"].flatMap(inEachCase);
  expect(disagreements(lefts, ["The", "the", "Smith", "Dont", "btw", "12", "I5pm"])).toEqual([]);
});

test("and before every word that wink-nlp knows", () => {
  const model = createRequire(import.meta.url)(
    "wink-eng-lite-web-model/dist/languages/cur/models/eng-core-web-model.json",
  );
  const known = model.features.lexeme.list.filter((word) => /^[a-z]+$/i.test(word));
  expect(disagreements(["p.m"], [...new Set(known.flatMap((word) => [word, inEachCase(word)[2]]))])).toEqual([]);
});
