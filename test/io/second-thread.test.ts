import { expect, test } from "vitest";
import tagSentences from "../../src/findings/text/tagger.ts";
import { onSecondThread } from "../../src/io/second-thread.ts";

const here = () => "done here";
const tag = onSecondThread("findings/text/tagger", here);

test("one job keeps the work on this thread", async () => {
  expect(await tag([], 1)).toBe("done here");
});

test("errands that overlap each get their own answer, and a failure spoils no other", async () => {
  const texts = [["I was sleeping badly."], ["She has left.", "Why?"]];
  const [first, failed, second] = await Promise.allSettled([texts[0], null, texts[1]].map((each) => tag(each, 2)));
  expect([first.value, second.value]).toEqual(await Promise.all(texts.map(tagSentences)));
  expect(failed.reason.name).toBe("TypeError");
});
