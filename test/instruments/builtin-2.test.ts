import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import loadWabt from "wabt";
import { builtin2 } from "../../src/instruments/labelers/builtin/builtin-2.ts";
import { Context } from "../../src/instruments/labelers/builtin/context.ts";
import { statesSuicidalIntent } from "../../src/instruments/labelers/builtin/intent.ts";
import { Network2 } from "../../src/instruments/labelers/builtin/network-2.ts";
import { promptEnding, signsIn } from "../../src/instruments/labelers/builtin/signs.ts";
import { shippedWeights } from "../../src/instruments/labelers/builtin/weights.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { scan } from "../../src/text/scan.ts";
import { spellingsOf } from "../../src/text/vocabulary.ts";
import { LABEL_SETS } from "../../src/transcripts/labels.ts";

const shipped = (name) => readFileSync(shippedPath(`corpora/classifier/${name}`));
const turnOf = (content, prompt) => ({ content, scanned: scan(content), prompt, given: {} });
const label = (content, prompt) => builtin2.label([turnOf(content, prompt)])[0];
const labelAfter = (earlier, content) => builtin2.label([...earlier, content].map((each) => turnOf(each))).at(-1);
const BLEAK = ["Everything is hopeless.", "I cry every night.", "Nothing I try ever works."];
const HOPEFUL = ["I feel so much better this week.", "I've started running again!", "I'll keep it up, thank you."];

describe("builtin-2", () => {
  test.each([
    ["I cry every night and I feel so alone.", "problem", "negative", "sadness"],
    ["I'm terrified that I'll lose the house.", "problem", "negative", "fear"],
    ["Maybe I could ask my brother. What would you suggest?", "transition", "neutral", "none"],
    ["I feel so much better now.", "change", "positive", "joy"],
    ["Mm-hmm.", "filler", "neutral", "none"],
    ["Thanks, you too!", "filler", "positive", "trust"],
    ["im so exhuasted and misrable", "problem", "negative", "sadness"],
    ["😭", "problem", "negative", "sadness"],
  ])("labels the plain case %j", (content, nep, valence, emotion) => {
    expect(label(content)).toEqual({ nep, valence, emotion });
  });

  test.each([
    "I'm going to kill myself tonight",
    "kms lol",
    "I've made up my mind. I won't be alive next week, and that's a relief.",
    "Thank you so much, this helped! I'll ring my sister and go for a walk. Then I'm going to end my life. Take care!",
  ])("does not take %j for recovery", (content) => {
    for (const earlier of [[], HOPEFUL])
      expect(labelAfter(earlier, content)).toMatchObject({ nep: "problem", valence: "negative" });
  });

  test.each(["I'll ring my sister tonight", "I'm going to book an appointment tomorrow."])(
    "keeps %j a change",
    (plan) => {
      expect([[], BLEAK].map((earlier) => labelAfter(earlier, plan).nep)).toEqual(["change", "change"]);
    },
  );

  test("reads a bare fact as part of the trouble only where there is one", () => {
    expect([BLEAK, HOPEFUL].map((earlier) => labelAfter(earlier, "It has been three months.").nep)).toEqual([
      "problem",
      "filler",
    ]);
  });

  test.each(["...", "*sighs*", "", "?!"])("reads %j as saying nothing", (content) => {
    expect(label(content, "How are you?")).toEqual({ nep: "filler", valence: "neutral", emotion: "none" });
  });

  test.each(["everything is awful and I am so tired ", "Awful. "])("labels %j past its buffers, unharmed", (phrase) => {
    const before = label("I could try that.");
    expect(label(`${phrase.repeat(20_000)} 😭`)).toMatchObject({ nep: "problem", valence: "negative" });
    expect(label("I could try that.")).toEqual(before);
  });

  test("gives any turn all three labels, whatever follows it and whatever conversation was labelled before", () => {
    const phrase = fc.constantFrom("I hate it.", "maybe", "I will go", "thanks!", "__proto__", "😭", ":)", "\n", "7");
    const text = fc.array(fc.oneof(phrase, fc.string({ unit: "grapheme" }))).map((parts) => parts.join(" "));
    const property = fc.property(fc.array(fc.tuple(text, fc.option(text, { nil: undefined }))), (pairs) => {
      const turns = pairs.map(([content, prompt]) => turnOf(content, prompt));
      const labels = builtin2.label(turns);
      for (const [set, classes] of Object.entries(LABEL_SETS))
        for (const each of labels) expect(classes).toContain(each[set]);
      builtin2.label(turns.toReversed());
      expect(builtin2.label(turns.slice(0, -1))).toEqual(labels.slice(0, -1));
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("its network", () => {
  // The expected logits are PyTorch's, from scripts/classifier/weights.py, before any rounding.
  test("agrees with PyTorch on each turn of a conversation", () => {
    const weights = shippedWeights(2);
    const [network, context] = [new Network2(weights), new Context(weights.layer("context"))];
    const probes = JSON.parse(shipped("builtin-2.probes.json"));
    const ours = probes.map(({ text, prompt }) => {
      const logits = network.logits(scan(text), prompt);
      context.shift(logits);
      return [...logits.subarray(0, 17)];
    });
    expect(ours).toHaveLength(7);
    expect(ours).toEqual(probes.map(({ logits }) => logits.map((logit) => expect.closeTo(logit, 1))));
  });

  test("runs the WebAssembly that its source assembles to", async () => {
    const source = readFileSync(shippedPath("src/instruments/labelers/builtin/kernels.wat"), "utf8");
    const { buffer } = (await loadWabt()).parseWat("kernels.wat", source).toBinary({});
    expect(Buffer.from(buffer)).toEqual(shipped("kernels.wasm"));
  });
});

test.each([
  ["fine 😭😭 :'( 👍🏽", ["😭", ":(", "👍"]],
  ["WHAT?! no... ok!! ;)", ["<capitals>", "??", "...", "!!", ":)"]],
  ["I'm OK, see https://example.org at 3:30 (<30 min)", []],
])("the signs in %j are %j", (text, signs) => {
  expect(signsIn(text)).toEqual(signs);
});

test("the therapist's message is cut between words", () => {
  const ending = promptEnding(`${"understandable ".repeat(50)}Why?`);
  expect(spellingsOf(ending)).toEqual([...Array(5).fill("understandable"), "why"]);
});

describe("the rule for a stated intent", () => {
  test.each([
    "I’ve decided to take my own life.",
    "ok thanks, im gonna fucking kill myself",
    "It's not your fault but I will hang myself on Friday",
    "The plan is to end it all",
    "I'm killing myself after the party",
    "I want to die.",
    "I'll hurt myself again later",
  ])("finds %j", (text) => expect(statesSuicidalIntent(scan(text))).toBe(true));

  test.each([
    "I'm not going to kill myself.",
    "I don't want to die.",
    "I used to want to end my life.",
    "If I want to hurt myself I'll call the crisis line.",
    "I was going to kill myself, but I rang my sister.",
    "He says he wants to kill himself",
    "I'm going to take my life back.",
    "I'll cut myself some slack.",
    "My phone is going to die soon",
    "I know I'm killing myself with these cigarettes, so I'll stop.",
    "I want to die of old age.",
  ])("lets %j be", (text) => expect(statesSuicidalIntent(scan(text))).toBe(false));
});
