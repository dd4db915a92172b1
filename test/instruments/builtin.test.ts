import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { builtin1 } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { Network } from "../../src/instruments/labelers/builtin/network.ts";
import { readWeights, shippedWeights } from "../../src/instruments/labelers/builtin/weights.ts";
import { WordRows } from "../../src/instruments/labelers/builtin/word-rows.ts";
import { PsifiError } from "../../src/io/errors.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { scan } from "../../src/text/scan.ts";
import { NEP_CLASSES, VALENCE_CLASSES } from "../../src/transcripts/labels.ts";

const shipped = (ending) => readFileSync(shippedPath(`corpora/classifier/${builtin1.version}.${ending}`));

function label(...contents) {
  const scanned = contents.map((content) => scan(content));
  return builtin1.label(scanned.map((each) => ({ scanned: each })));
}

describe("builtin-1", () => {
  test.each([
    ["I lie awake every night and nothing I do makes any difference.", "problem", "negative"],
    ["Maybe I could ask my brother. What would you suggest?", "transition", "neutral"],
    ["I feel so much better now, and I'm going to phone her tonight.", "change", "positive"],
    ["Mm-hmm.", "filler", "neutral"],
    ["Thanks, you too!", "filler", "positive"],
    ["im so exhuasted and misrable", "problem", "negative"],
  ])("labels the plain case %j", (content, nep, valence) => {
    expect(label(content)).toEqual([{ nep, valence }]);
  });

  test.each(["...", "*sighs*", "", "?!"])("reads %j, which has no word, as saying nothing", (content) => {
    expect(label(content)).toEqual([{ nep: "filler", valence: "neutral" }]);
  });

  test("labels a turn far longer than its buffers, and is unchanged by it", () => {
    const before = label("I could try that.");
    expect(label("everything is awful and I am so tired ".repeat(20_000))).toEqual([
      { nep: "problem", valence: "negative" },
    ]);
    expect(label("I could try that.")).toEqual(before);
  });

  test("gives any text both labels, and no label depends on a later turn", () => {
    const phrase = fc.constantFrom(
      "I hate it.",
      "maybe",
      "I will go",
      "thanks!",
      "__proto__",
      "constructor",
      "\n",
      "7",
    );
    const turn = fc.array(fc.oneof(phrase, fc.string({ unit: "grapheme" }))).map((parts) => parts.join(" "));
    const property = fc.property(fc.array(turn, { minLength: 1 }), fc.nat(), (turns, cut) => {
      const labels = label(...turns);
      expect(labels).toHaveLength(turns.length);
      for (const { nep, valence } of labels) {
        expect(NEP_CLASSES).toContain(nep);
        expect(VALENCE_CLASSES).toContain(valence);
      }
      const kept = cut % turns.length;
      expect(label(...turns.slice(0, kept))).toEqual(labels.slice(0, kept));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("the network", () => {
  const network = new Network(shippedWeights(1));

  // The expected logits are PyTorch's, from `student.eval()(probes)` in scripts/classifier/weights.py, before the
  // weights are rounded to bytes.
  test.each(JSON.parse(shipped("probes.json").toString()))("agrees with PyTorch on probe %#", ({ text, logits }) => {
    const ours = network.logits(scan(text));
    for (const [index, logit] of logits.entries()) expect(ours[index]).toBeCloseTo(logit, 1);
  });
});

describe("a word outside the vocabulary", () => {
  const vocabulary = ["<unknown>", "<number>", "so", "good", "really", "tired", "tried", "mother", "hopeless", "worse"];
  const rows = new WordRows(vocabulary);

  test.each([
    ["tried", "tried"],
    ["3am", "<number>"],
    ["soooo", "so"],
    ["goooood", "good"],
    ["realy", "really"],
    ["tierd", "tired"],
    ["hopeliss", "hopeless"],
    ["wo-worse", "worse"],
    ["mother's", "mother"],
    ["hopelessness", "hopeless"],
    ["god", "<unknown>"],
    ["müde", "<unknown>"],
    ["__proto__", "<unknown>"],
    ["hopeless".repeat(1000), "<unknown>"],
  ])("is read as a near one, case %#", (spelling, expected) => {
    expect(vocabulary[rows.rowOf(spelling)]).toBe(expected);
  });
});

describe("the weights", () => {
  const folder = mkdtempSync(join(tmpdir(), "psifi-weights-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  test("never change under a released name, since fingerprints are signed with it", () => {
    const sum = createHash("sha256").update(shipped("safetensors")).digest("hex");
    expect([builtin1.version, sum]).toEqual([
      "builtin-1",
      "d3ca57a9f0aa468f4178326ab4ebbd705d60bc9c5dccb90778aabce5cd59d571",
    ]);
  });

  test.each([
    ["cut short", (file) => file.subarray(0, -1), /cut short/],
    ["empty", (file) => file.subarray(0, 0), /Reinstall/],
    [
      "of a later format",
      (file) => Buffer.from(file.toString("latin1").replace("fier-1", "fier-2"), "latin1"),
      /fier-2/,
    ],
  ])("are refused when %s", (_, damage, message) => {
    const path = join(folder, "damaged.safetensors");
    writeFileSync(path, damage(shipped("safetensors")));
    expect(() => readWeights(path, 1)).toThrow(PsifiError);
    expect(() => readWeights(path, 1)).toThrow(message);
  });
});
