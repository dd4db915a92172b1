import fc from "fast-check";
import { expect, test } from "vitest";
import { scan } from "../../src/text/scan.ts";
import { spellingsOf } from "../../src/text/vocabulary.ts";

const wordsOf = (text) => spellingsOf(scan(text));

test.each([
  ["I don’t KNOW", ["i", "don't", "know"]],
  ["tired—so well-known -- 'yes'", ["tired", "so", "well-known", "yes"]],
  ["café ｆｉｎｅ zero\u200bwidth non\u2011stop", ["café", "fine", "zerowidth", "non-stop"]],
  ["cafe\u0301 🙂 ❤️ 𠮷田", ["café", "𠮷田"]],
  ["# Plan\n- **rest**\n2. [read](https://example.org) _more_", ["plan", "rest", "read", "more"]],
  ["34. And you?", ["34", "and", "you"]],
])("words of %j", (text, words) => expect(wordsOf(text)).toEqual(words));

test.each([
  ["*sighs*", []],
  ["[laughs] fine (long pause) then", ["fine", "then"]],
  ["*picks at a sleeve* I suppose.", ["i", "suppose"]],
  ["it is just *sighs* hard", ["it", "is", "just", "hard"]],
  ["I *really* tried", ["i", "really", "tried"]],
  ["*Really* bad day", ["really", "bad", "day"]],
  ["I need to *pause* more", ["i", "need", "to", "pause", "more"]],
  ["my sister (the older one) rang", ["my", "sister", "the", "older", "one", "rang"]],
])("stage directions in %j", (text, words) => expect(wordsOf(text)).toEqual(words));

test.each([
  ["One. Two? Three!", 3],
  ["Well... I suppose… maybe", 1],
  ["first line\n\nsecond line", 2],
  ["What?! No.", 2],
  ["I saw Dr. Lee at 9 a.m. for 2.5 hours.", 1],
  ["I said no. then I left.it was late", 3],
  ["...", 0],
])("%j has %i sentences", (text, count) => expect(scan(text).sentences).toHaveLength(count));

test("the words are those that the method's definition finds", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abÉ7 '-.,!\n"), maxLength: 40 }).map((each) => `x${each}`);
  const property = fc.property(text, (each) => {
    const expected = scan(each)
      .text.toLowerCase()
      .match(/[\p{L}\p{N}]+(?:['-][\p{L}\p{N}]+)*/gu);
    expect(wordsOf(each)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
