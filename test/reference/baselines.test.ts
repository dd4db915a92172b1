import { join } from "node:path";
import { expect, test } from "vitest";
import { transcripts } from "../../scripts/validate/data.ts";
import { BASELINES, loadBaseline } from "../../src/baselines/shipped.ts";
import { loadFingerprint } from "../../src/fingerprint/file.ts";
import { fingerprint } from "../../src/index.ts";
import { METHODS } from "../../src/instruments/registry.ts";
import { scratch } from "../transcripts/scratch.ts";
import "./data.ts";

const { folder } = scratch();
const [esconv, annomi] = ["esconv", "annomi"].map(transcripts);
const PEOPLE = {
  "esconv-depression": esconv.filter(({ emotion, problem }) => `${emotion} ${problem}`.includes("depression")),
  esconv,
  annomi,
  pooled: [...esconv, ...annomi],
};

const cases = BASELINES.flatMap((baseline) =>
  METHODS.map(({ version }) => [baseline.version.replace(/-\d+$/, ""), version, baseline]),
);

test.each(cases)("the shipped %s is what %s measures today", async (name, method, baseline) => {
  const save = join(folder, "fresh.jsonl");
  await fingerprint({ name, conversations: PEOPLE[name] }, { save, method, jobs: 1 });
  const [fresh] = (await loadFingerprint(save)).settings;
  const shipped = await loadBaseline(baseline, fresh.signature);
  expect(fresh.signature).toEqual(shipped.signature);
  expect(fresh.conversations).toEqual(shipped.conversations);
});
