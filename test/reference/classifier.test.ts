import { expect, test } from "vitest";
import { compare, kappaOf } from "../../scripts/classifier/evaluation.ts";
import { publicDialogues, writtenDialogues } from "../../scripts/classifier/sources.ts";
import { builtin1 } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { dataPath } from "./data.ts";

const dialogues = publicDialogues(dataPath());
const from = (name) => dialogues.filter(({ source }) => source === name);

test("builtin-1 reaches kappa 0.60 on ESConv", () => {
  const comparisons = compare(
    from("esconv").filter(({ use }) => use === "validate"),
    builtin1.label,
  );
  expect(kappaOf(comparisons, "nep").value).toBeGreaterThan(0.6);
});

test("ESConv is never offered for training or tuning", () => {
  expect(new Set(from("esconv").map(({ use }) => use))).toEqual(new Set(["validate", "final"]));
});

test("the four conversations that share an iEval opening have one use", () => {
  const uses = from("ieval").map(({ use }) => use);
  expect(uses.filter((use, index) => use !== uses[index - (index % 4)])).toEqual([]);
});

test("every model-written turn can be read", () => {
  expect(writtenDialogues().flatMap(({ turns }) => turns).length).toBeGreaterThan(12_000);
});
