import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { baselineText } from "../../src/baselines/download.ts";
import { getCorpus } from "../../src/corpus/corpus.ts";
import { freshCache } from "../llm/server.ts";
import { dataPath } from "./data.ts";

const records = (name) =>
  readFileSync(dataPath("transcripts", `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const textOf = ({ id, messages }) => [id, ...messages.map(({ role, content }) => `${role}: ${content}`)];
const aboutDepression = ({ emotion, problem }) => `${emotion} ${problem}`.includes("depression");

test.each([
  ["esconv-depression", "formats/esconv", 510, () => records("esconv").filter(aboutDepression)],
  ["esconv", "formats/esconv/train.txt", 1300, () => records("esconv")],
  ["annomi", "formats/annomi/AnnoMI-simple.csv", 133, () => records("annomi")],
  ["pooled", "formats", 1433, () => [...records("esconv"), ...records("annomi")]],
])("%s from %s gives the %i reference conversations", async (name, from, count, reference) => {
  freshCache();
  await getCorpus(name, { from: dataPath(from) });
  const conversations = await baselineText(name);
  expect(conversations).toHaveLength(count);
  expect(conversations.map(textOf)).toEqual(reference().map(textOf));
});
