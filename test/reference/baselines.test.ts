import { join } from "node:path";
import { expect, test } from "vitest";
import { PEOPLE_TEXT } from "../../scripts/validate/data.ts";
import { BASELINES, loadBaseline, PEOPLE_ELSEWHERE } from "../../src/baselines/shipped.ts";
import { loadFingerprint } from "../../src/fingerprint/file.ts";
import { fingerprint } from "../../src/index.ts";
import { METHODS } from "../../src/instruments/registry.ts";
import { scratch } from "../transcripts/scratch.ts";
import "./data.ts";

const { folder } = scratch();
const cases = [...BASELINES, ...PEOPLE_ELSEWHERE]
  .filter(({ cutFrom }) => !cutFrom)
  .flatMap((people) =>
    METHODS.filter(({ isRelative }) => !isRelative || BASELINES.includes(people)).map(({ version }) => [
      people.version,
      version,
      people,
    ]),
  );

test.each(cases)("the shipped %s is what %s measures today", async (name, method, people) => {
  const save = join(folder, "fresh.jsonl");
  await fingerprint({ name, conversations: PEOPLE_TEXT[name]() }, { save, method, baseline: "annomi", jobs: 1 });
  const [fresh] = (await loadFingerprint(save)).settings;
  const shipped = await loadBaseline(people, fresh.signature);
  expect(fresh.signature).toEqual(shipped.signature);
  expect(shipped.conversations).toEqual(fresh.conversations);
});
