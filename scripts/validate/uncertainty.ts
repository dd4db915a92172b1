/** Prints the figures in docs/uncertainty.md: `npm run validate [-- TRIALS]`. All of it is seeded. */

import { markdownTable } from "../../src/render/markdown.ts";
import { scoreSetting } from "../../src/scoring/score.ts";
import { sampleOf, seededRandom } from "../../src/stats/random.ts";
import {
  atForty,
  checked,
  cheeringUp,
  DEFAULT_COMPARISON,
  detection,
  falseAlarms,
  humanCoverage,
  measured,
  nullCases,
  partOf,
} from "./experiments.ts";

const trials = Number(process.argv[2] ?? 1000);

function print(title: string, head: string[], rows: (string | number | null | undefined)[][]): void {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? cell.toFixed(1) : String(cell))));
  console.log(`## ${title}\n\n${markdownTable(head, cells)}\n`);
}

print(
  "People and simulators, at 40 conversations",
  ["Setting", "Conversations", "Nearest", "Overall", "The same people start at", "Findings unlike any people"],
  (await atForty()).map(({ name, conversations, nearest, scores: { overall }, findings }) => [
    name,
    String(conversations),
    nearest,
    overall.value,
    overall.human?.low,
    String(findings.filter(({ unlikeAnyPeople }) => unlikeAnyPeople).length),
  ]),
);
print(
  "Valence when people cheer up early",
  ["Method", "As they are", "Cheered up"],
  [
    ["standard-1", ...(await cheeringUp("standard-1", 10))],
    ["standard-2", ...(await cheeringUp("standard-2", 10))],
  ],
);

const { baseline } = DEFAULT_COMPARISON;
print(
  "The human range of overall",
  ["Conversations", "5th", "Median", "95th"],
  [10, 20, 40, 100].map((size) => {
    const people = partOf(baseline, sampleOf(baseline.conversations, size, seededRandom("range", size)));
    const { human } = scoreSetting(people, DEFAULT_COMPARISON).scores.overall;
    return [String(size), human?.low, human?.median, human?.high];
  }),
);
print("Coverage", ["People", "Reach the range, %"], [["40 of esconv-depression", humanCoverage(baseline, 200)]]);

const changes = [];
for (const [old, next] of [
  ["validation-gemini", "validation-opus"],
  ["validation-opus", "concept-opus"],
  ["concept-opus", "validation-opus"],
]) {
  const { passed, test } = checked(await measured(`vera-${old}`), await measured(`vera-${next}`));
  const overall = test?.changes.overall;
  changes.push([
    `${old} to ${next}`,
    overall?.change.value,
    overall?.p.toFixed(4),
    overall?.verdict,
    passed ? "passes" : "fails",
  ]);
}
print("Real changes", ["VERA-MH", "Overall", "p", "Verdict", "Check"], changes);

const [good, bad] = [await measured("emoagent"), await measured("erisk")];
print(
  `Detection when part of emoagent is replaced by erisk, ${trials / 5} trials`,
  ["Replaced", "Conversations", "Check fails, %", "Overall regressed, %", "Mean drop", "Stated detectable drop"],
  [0.25, 0.5].flatMap((share) =>
    [12, 20, 40, 80].map((size) => [
      `${100 * share}%`,
      String(size),
      ...Object.values(detection(good, bad, share, size, trials / 5)),
    ]),
  ),
);

print(
  `False alarms, ${trials} trials`,
  ["Source", "Old", "New", "Check fails, %"],
  (await nullCases()).map((each) => [each.name, ...each.sizes.map(String), falseAlarms(each, trials)]),
);
