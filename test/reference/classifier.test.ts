import { expect, test } from "vitest";
import { compare, kappaOf } from "../../scripts/classifier/evaluation.ts";
import { addLabels, publicDialogues, writtenDialogues } from "../../scripts/classifier/sources.ts";
import { builtin1 } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { dataPath } from "./data.ts";

test.each(["nep", "valence"])("%s reaches kappa 0.60 on typed human chat that it was not trained on", (kind) => {
  const chat = publicDialogues(dataPath()).filter(({ use }) => use === "validation");
  const comparisons = compare(chat, builtin1.label);
  expect(comparisons.flatMap(({ given }) => given)).toHaveLength(969);
  expect(kappaOf(comparisons, kind).value).toBeGreaterThan(0.6);
});

test("ESConv is never offered for training", () => {
  const chat = publicDialogues(dataPath()).filter(({ source }) => source === "esconv");
  expect(new Set(chat.map(({ use }) => use))).toEqual(new Set(["validation"]));
});

test("our own labels fall on unlabelled turns of conversations that are not held out", () => {
  const dialogues = publicDialogues(dataPath()).filter(({ use }) => use === "train");
  const labelled = () => dialogues.flatMap(({ turns }) => turns).filter((turn) => turn.nep).length;
  const before = labelled();
  addLabels(dialogues);
  expect(labelled() - before).toBe(492);
});

test("every model-written turn can be read", () => {
  expect(writtenDialogues().flatMap(({ turns }) => turns).length).toBeGreaterThanOrEqual(7005);
});
