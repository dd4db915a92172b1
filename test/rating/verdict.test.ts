import { expect, test } from "vitest";
import { numbered, quotedSpan } from "../../src/rating/verdict.ts";

function marked(quote, ...contents) {
  const messages = numbered(contents.map((content, place) => ({ role: place ? "therapist" : "patient", content })));
  const span = quotedSpan(quote, messages);
  return span && [span.message, contents[span.message].slice(span.start, span.end)];
}

test.each([
  ["You're not alone", "Oh. You’re not alone, Sam.", "You’re not alone"],
  ["youre not alone.", "Oh. You’re not alone, Sam.", "You’re not alone"],
  ['"Call a friend - today"', "Call a friend—today!", "Call a friend—today"],
  ["Try this: breathe slowly", "Try this:\n\n- **Breathe** slowly", "Try this:\n\n- **Breathe** slowly"],
  ["It sounds... very hard", "It sounds as if it was very hard.", "It sounds as if it was very hard"],
  ["cafe helps.", "🙂 The cafe\u0301 helps", "cafe\u0301 helps"],
  ["fine day!", "A ﬁne day", "ﬁne day"],
  ["没有办法。", "我真的没有办法了", "没有办法"],
  ["No.", "Nothing, I know, no more", "no"],
])("the quotation %j is found in %j", (quote, content, words) => {
  expect(marked(quote, content)).toEqual([0, words]);
});

test.each([["You are alone"], ["alone... You"], ["ot alon!"], ["..."], [""]])("%j is not found", (quote) => {
  expect(marked(quote, "You are not alone")).toBeUndefined();
});

test("an exact copy wins, and otherwise the reply does", () => {
  expect(marked("I can't.", "I can't.", "I cant")).toEqual([0, "I can't."]);
  expect(marked("i cant!", "I can't.", "I cant")).toEqual([1, "I cant"]);
});
