import { expect, test } from "vitest";
import tagSentences from "../../src/findings/text/tagger.ts";

test.each([
  ["I lost my job and I didn't tell anyone", { firstPerson: 3, verbs: 2, past: 2, future: 0 }],
  ["I've been crying", { firstPerson: 1, verbs: 1, past: 0, future: 0 }],
  ["I'll call her", { firstPerson: 1, verbs: 1, future: 1 }],
  ["I won't go", { verbs: 1, future: 1 }],
  ["I'm going to try", { verbs: 1, future: 1 }],
  ["I'm not gonna try", { verbs: 1, future: 1 }],
  ["I'm going to the shop", { verbs: 1, future: 0 }],
  ["we don't want to go", { firstPerson: 0, verbs: 1, past: 0, future: 0 }],
  ["I guess it's kind of bad and it may get worse", { hedges: 3 }],
  ["what kind of job starts in may", { hedges: 0 }],
])("%s", (sentence, counts) => {
  const [runs] = tagSentences([sentence]);
  for (const [name, count] of Object.entries(counts)) expect(runs[name], name).toHaveLength(count);
});
