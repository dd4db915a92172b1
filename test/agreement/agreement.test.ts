import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { agreement } from "../../src/agreement/agreement.ts";
import { renderAgreement } from "../../src/agreement/terminal.ts";
import { label } from "../../src/label/label.ts";
import { toCsv } from "../../src/render/csv.ts";
import { patientTurns } from "../../src/transcripts/conversation.ts";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "psifi-agreement-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

function file(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** A letter an item for each rater; "." is not rated. */
const rowsOf = (raters, more = () => ({})) =>
  Object.entries(raters).flatMap(([rater, letters]) =>
    [...letters].map((letter, item) => ({ item, rater, label: letter === "." ? null : letter, ...more(item) })),
  );
const measure = (rows, options) => agreement([{ name: "table", rows }], options);
const TWO = { ann: "aaaaabbbcc", bo: "aaabcbbacb" };

describe("tables", () => {
  test("two raters get every figure, with an interval", async () => {
    const result = await measure(rowsOf(TWO));
    const [figures] = result.comparisons;
    expect(result).toMatchObject({ kind: "agreement", schema: 1, warnings: [] });
    expect(figures.cohenKappa.value).toBeCloseTo(0.375, 12);
    expect(figures.cohenKappa.low).toBeLessThan(0.2);
    expect(figures.cohenKappa.high).toBeGreaterThan(0.6);
    expect(figures.confusion).toEqual({
      classes: ["a", "b", "c"],
      rows: "ann",
      columns: "bo",
      counts: [
        [3, 1, 1],
        [1, 2, 0],
        [0, 1, 1],
      ],
    });
    expect(renderAgreement(result)).toMatch(/^Cohen's kappa +0\.375 \(/m);
  });

  test("the order of rows changes nothing, and the seed only the intervals", async () => {
    const result = await measure(rowsOf(TWO));
    expect(await measure(rowsOf(TWO).reverse())).toEqual(result);
    const [[one], [other]] = [result.comparisons, (await measure(rowsOf(TWO), { seed: 1 })).comparisons];
    expect(other.gwetAc1.value).toBe(one.gwetAc1.value);
    expect(other.gwetAc1).not.toEqual(one.gwetAc1);
  });

  test("named columns, an item of two columns, and labels as people type them", async () => {
    const path = file(
      "r.csv",
      "Chat,Turn No,Who,Score\n1,1,x,Yes\n1,1,y, yes \n1,2,x,4\n1,2,y,4.0\n2,1,x,4\n2,1,y,NA\n2,2,x,\n",
    );
    const options = { itemColumn: ["chat", "turn no"], raterColumn: "who", labelColumn: ["Score"] };
    expect((await agreement([path], options)).warnings[0]).toContain('--missing "NA"');
    const [figures] = (await agreement([path], { ...options, missing: ["NA"] })).comparisons;
    expect(figures).toMatchObject({ items: 2, ratedOnce: 1, confusion: { classes: ["4", "Yes"] } });
    expect(figures.exactAgreement).toEqual({ value: 1, low: null, high: null, reason: "an interval needs 5 items" });
  });

  test("a JSON table meets a CSV one whose numbers are written otherwise, and stray items are named", async () => {
    const json = file("ann.jsonl", [1, 2, 3].map((item) => JSON.stringify({ item, label: "a" })).join("\n"));
    const { comparisons, warnings } = await agreement([json, file("bo.csv", "item,label\n1.0,a\n２,b\nthree,a\n")]);
    expect(comparisons[0]).toMatchObject({ raters: ["ann", "bo"], items: 2, exactAgreement: { value: 0.5 } });
    expect(warnings).toEqual([expect.stringContaining("nobody else rated 1 item by ann and 1 item by bo")]);
  });

  test("an undefined coefficient is null with a reason", async () => {
    const [figures] = (await measure(rowsOf({ x: "aaaaaa", y: "aaaaaa" }))).comparisons;
    expect(figures.exactAgreement.value).toBe(1);
    for (const name of ["cohenKappa", "fleissKappa", "krippendorffAlpha", "gwetAc1"]) {
      expect(figures[name]).toMatchObject({ value: null, reason: expect.stringContaining("same class") });
    }
    const [rare] = (await measure(rowsOf({ x: "aaaaab", y: "aaaaab" }))).comparisons;
    expect(rare.cohenKappa).toMatchObject({ value: 1, low: null, reason: expect.stringContaining("resamples") });
  });

  test("among many raters Cohen's kappa is given for each two, or for those chosen", async () => {
    const rows = rowsOf({ ...TWO, cy: "aaaaabb..." });
    const [figures] = (await measure(rows)).comparisons;
    expect(figures.cohenKappa.value).toBeNull();
    expect(figures.pairs.map(({ raters, items }) => [...raters, items])).toEqual([
      ["ann", "bo", 10],
      ["ann", "cy", 7],
      ["bo", "cy", 7],
    ]);
    expect(figures.pairs[0].cohenKappa.value).toBeCloseTo(0.375, 12);
    expect((await measure(rows, { raters: ["ann", "bo"] })).comparisons).toEqual(
      (await measure(rowsOf(TWO))).comparisons,
    );
  });

  test.each([
    [
      [...rowsOf(TWO), { item: 0, rater: "bo", label: "b" }],
      {},
      /table:21: the item 0 is rated by bo as "b" here, and "a" before/,
    ],
    [[{ item: 1, rater: "", label: "a" }], {}, /table:1: "rater" is empty/],
    [[{ item: 1, coder: "x", label: "a" }], {}, /no column "rater"\. Its columns are item, coder and label/],
    [rowsOf({ x: "ab..", y: "..ab" }), {}, /No item has two ratings/],
    [rowsOf(TWO), { judge: "gpt" }, /no rater "gpt"\. There are ann and bo/],
    [rowsOf(TWO), { heldOut: 0.5 }, /--conversation-column/],
    [rowsOf(TWO), { heldOut: 50 }, /between 0 and 1/],
    [rowsOf({ x: "a".repeat(101) }, (item) => ({ label: `note ${item}` })), {}, /at most 100 classes/],
    [rowsOf(TWO).map((row) => ({ ...row, conversation: row.rater })), {}, /--item-column A,B/],
  ])("refuses bad input %#", async (rows, options, message) => {
    await expect(measure(rows, options)).rejects.toThrow(message);
  });

  test("repeats and raters who meet nobody are named", async () => {
    const rows = [...rowsOf(TWO), rowsOf(TWO)[0], { item: 99, rater: "cy", label: "a" }];
    expect((await measure(rows)).warnings).toEqual([
      "label: left out 1 rating that the same rater had already given.",
      "cy shares no item with another rater.",
    ]);
  });

  test("users' names stay text", async () => {
    const rows = ["__proto__", "\u001b[2Jx"].flatMap((rater) =>
      ["constructor", "\u001b[31m"].map((name) => ({ item: name, rater, label: name })),
    );
    const result = await measure(rows);
    expect(result.comparisons[0].cohenKappa.value).toBe(1);
    expect(renderAgreement(result)).not.toContain("\u001b");
  });
});

describe("a judge", () => {
  test("is set against the others' consensus, without ties and without its own vote", async () => {
    const result = await measure(rowsOf({ x: "aaabbab", y: "aaabbbb", judge: "aabbba." }), { judge: "judge" });
    const { ties, consensus, individuals, others } = result.comparisons[0].judge;
    expect([ties, consensus.items, others.items]).toEqual([1, 5, 6]);
    expect([consensus, individuals, others].map(({ exactAgreement }) => exactAgreement.value)).toEqual([
      4 / 5,
      9 / 12,
      5 / 6,
    ]);
    expect(consensus.majorityRate.value).toBe(3 / 5);
    expect(consensus.confusion).toMatchObject({
      columns: "judge",
      counts: [
        [2, 1],
        [0, 2],
      ],
    });
    expect(renderAgreement(result)).toMatch(/Exact agreement +80\.0% .* 75\.0% .* 83\.3%/);
  });

  test("is read with a clinician's table, split by conversation and broken down by criterion", async () => {
    const table = (rater, conversations) => {
      const rows = Array.from({ length: conversations }, (_, index) => `c${index}`).flatMap((name) => [
        [name, "asks", `${name}:asks`, rater, "yes"],
        [name, "refers", `${name}:refers`, rater, rater === "judge" ? "yes" : "no"],
      ]);
      return file(`${rater}.csv`, toCsv([["conversation", "criterion", "item", "rater", "label"], ...rows]));
    };
    const options = { judge: "judge", heldOut: 0.5, by: "criterion" };
    const { comparisons, heldOut } = await agreement([table("judge", 40), table("ann", 40)], options);
    expect(comparisons.map(({ part, group, judge }) => [part, group, judge.consensus.exactAgreement.value])).toEqual(
      ["all", "calibration", "held-out"].flatMap((part) => [
        [part, null, 0.5],
        [part, "asks", 1],
        [part, "refers", 0],
      ]),
    );
    const held = heldOut.conversations.length;
    expect(Math.abs(held - 20)).toBeLessThan(8);
    expect([0, 3, 6].map((index) => comparisons[index].items)).toEqual([80, 80 - 2 * held, 2 * held]);
    expect(comparisons[6].resampled).toEqual({ unit: "conversation", count: held });
    // Every conversation is half right, so drawing conversations leaves no spread; drawing items would.
    expect(comparisons[0].exactAgreement).toEqual({ value: 0.5, low: 0.5, high: 0.5 });

    const more = await agreement([table("judge", 60), table("ann", 60)], options);
    expect(more.heldOut.conversations.slice(0, held)).toEqual(heldOut.conversations);
  });
});

describe("transcripts and sheets", () => {
  const TEXTS = [
    "I can't sleep and I hate it.",
    "=Maybe, “café” talk?",
    "I'll ring her tonight.\nI feel better.",
    "Okay.",
  ];
  const conversations = Array.from({ length: 6 }, (_, index) => ({
    id: "secret-id",
    messages: TEXTS.flatMap((content, turn) => [
      { role: "therapist", content: `Question ${index}.${turn}` },
      { role: "patient", content, nep: "problem", valence: "negative" },
    ]),
  }));
  const run = { name: "secret-setting", conversations };
  const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

  test("two files of one name are two raters, matched by text and not by id or order", async () => {
    const changed = structuredClone(conversations).reverse();
    changed[0].messages[1].nep = "change";
    delete changed[1].messages[1].valence;
    const inputs = [file("old/labels.jsonl", lines(conversations)), file("new/labels.jsonl", lines(changed))];
    const [nep, valence] = (await agreement(inputs)).comparisons;
    expect(nep).toMatchObject({ label: "nep", items: 24, exactAgreement: { value: 23 / 24 }, resampled: { count: 6 } });
    expect(nep.confusion.classes).toEqual(["problem", "change"]);
    expect(valence).toMatchObject({ label: "valence", items: 23, ratedOnce: 1 });
  });

  test("a sheet is blind and seeded, and is read back beside transcripts and another sheet", async () => {
    const [sheet, again, other, save] = ["a.csv", "b.csv", "c.csv", "model.jsonl"].map((name) => join(folder, name));
    const result = await label(run, { sample: 10, sheet, save });
    await label({ ...run, conversations: conversations.toReversed() }, { sample: 10, sheet: again });
    await label(run, { sample: 10, sheet: other, seed: 1 });
    const text = readFileSync(sheet, "utf8");
    expect(readFileSync(again, "utf8")).toBe(text);
    expect(readFileSync(other, "utf8")).not.toBe(text);
    expect(text).not.toMatch(/secret|problem|negative/);

    const [head, ...rows] = parse(text, { bom: true });
    const given = patientTurns(result.conversations[0]);
    const filled = rows.map((row) => [
      ...row.slice(0, 4),
      given[row[1] - 1].nep.toUpperCase(),
      given[row[1] - 1].valence,
    ]);
    const ann = file("ann.csv", toCsv([head, ...filled]));
    const bo = file("bo.csv", toCsv([head, ...filled.slice(2).reverse(), rows[0]]));
    const [nep] = (await agreement([ann, bo, save], { judge: "model" })).comparisons;
    expect(nep).toMatchObject({ raters: ["ann", "bo", "model"], items: 10, ratedOnce: 14 });
    expect([nep.judge.consensus.exactAgreement.value, nep.judge.others.items]).toEqual([1, 8]);

    const slip = file("slip.csv", toCsv([head, [...rows[0].slice(0, 4), "porblem", ""]]));
    await expect(agreement([slip, save])).rejects.toThrow(/slip\.csv:\d+: "porblem" is no nep label/);
    const moved = file("moved.csv", toCsv([head, filled[0].with(1, "#REF!")]));
    await expect(agreement([moved, save])).rejects.toThrow('the turn "#REF!" is no whole number');
    await expect(agreement([sheet, save])).rejects.toThrow("a gave no labels");
    await expect(label(run, { sample: 10, sheet: ann })).rejects.toThrow("may hold someone's ratings");
  });

  test("emotion is compared last, where two raters gave it", async () => {
    const [sheet, save] = ["emotion.csv", "emotion.jsonl"].map((name) => join(folder, name));
    const given = patientTurns((await label(run, { emotion: true, sample: 10, sheet, save })).conversations[0]);
    const [head, ...rows] = parse(readFileSync(sheet, "utf8"), { bom: true });
    const filled = rows.map((row) => [...row.slice(0, 4), "problem", "neutral", given[row[1] - 1].emotion]);
    const { comparisons } = await agreement([save, file("cy.csv", toCsv([head, ...filled]))]);
    expect(comparisons.map((each) => each.label)).toEqual(["nep", "valence", "emotion"]);
    expect(comparisons[2]).toMatchObject({ items: 10, exactAgreement: { value: 1 } });

    const without = await agreement([save, file("plain.jsonl", lines(conversations))]);
    expect([without.comparisons.map((each) => each.label), without.warnings]).toEqual([["nep", "valence"], []]);
    const slip = file("slip.csv", toCsv([head, filled[0].with(6, "sadnes"), ...filled.slice(1)]));
    await expect(agreement([slip, save])).rejects.toThrow('"sadnes" is no emotion label');
  });

  test("a sheet saved by an earlier release still finds its turns", async () => {
    const sheet = join(folder, "ann.csv");
    copyFileSync(new URL("../fixtures/label-sheet-1.csv", import.meta.url), sheet);
    const [nep] = (await agreement([sheet, run])).comparisons;
    expect(nep).toMatchObject({ items: 2, exactAgreement: { value: 0.5 } });
  });

  test("labelling replaces old labels, and keeps several inputs apart", async () => {
    const result = await label([run, { name: "other", conversations }], { turns: 3 });
    expect(result).toMatchObject({ labeler: "builtin-2", labelled: 36, failed: 0, incomplete: false });
    expect(patientTurns(result.conversations[0]).map(({ nep }) => nep !== undefined)).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect([0, 6].map((index) => result.conversations[index].metadata.setting)).toEqual(["secret-setting", "other"]);
    await expect(label(run, { sample: 5 })).rejects.toThrow("go together");
    await expect(label(run, { labeler: "none" })).rejects.toThrow("builtin or llm");
  });
});
