import { expect, test } from "vitest";
import { scan } from "../../src/text/scan.ts";
import { currentVocabulary, perWord, spellingsOf, trimVocabulary, Vocabulary } from "../../src/text/vocabulary.ts";

test("a word keeps its number in any case, however far the table grows", () => {
  const vocabulary = new Vocabulary();
  const forms = Array.from({ length: 20_000 }, (_, index) => `Word${index}`);
  const numbers = forms.map((form) => vocabulary.wordFor(form));
  expect(numbers).toEqual([...forms.keys()]);
  expect(forms.map((form) => vocabulary.wordFor(form.toUpperCase()))).toEqual(numbers);
  expect(vocabulary.spellings[7]).toBe("word7");
});

test("a text scanned before the vocabulary was trimmed is still read rightly", () => {
  const lengthsOf = perWord((spelling) => spelling.length);
  const lengths = (text) => [...text.words].map((word) => lengthsOf(text)[word]);
  const early = scan("one three");
  for (let index = 0; index < 100_000; index++) currentVocabulary().wordFor(`w${index}`);
  trimVocabulary();
  const late = scan("seventeen a");
  expect(late.vocabulary).not.toBe(early.vocabulary);
  expect([early, late].map((text) => spellingsOf(text))).toEqual([
    ["one", "three"],
    ["seventeen", "a"],
  ]);
  expect([early, late].map(lengths)).toEqual([
    [3, 5],
    [9, 1],
  ]);
});
