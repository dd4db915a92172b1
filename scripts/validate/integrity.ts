/** Prints the figures in docs/integrity.md: `npx tsx scripts/validate/integrity.ts [TRIALS]`. All of it is seeded. */
import { percentageOf } from "../../src/instruments/habits/habits.ts";
import { distrustOf, INTEGRITY_CHECKS } from "../../src/instruments/habits/integrity.ts";
import { TOPIC_RATES } from "../../src/instruments/habits/topics.ts";
import { KEPT_TURNS } from "../../src/instruments/measurements.ts";
import { markdownTable } from "../../src/render/markdown.ts";
import { sampleOf, seededRandom } from "../../src/stats/random.ts";
import { SIMULATORS } from "./data.ts";
import { HUMAN_SETS } from "./integrity-data.ts";
import {
  countedRun,
  PLANTED_FAULTS,
  type PlantedFault,
  type PlantedResult,
  plantingIn,
  setsFor,
} from "./integrity-faults.ts";

const trials = Number(process.argv[2] ?? 2);
const PERCENTAGES = [10, 25, 50, 100];
const DRAWS = 200;

const rates = [...INTEGRITY_CHECKS, ...TOPIC_RATES];
const sound: string[][] = [];
for (const name of [...HUMAN_SETS, ...SIMULATORS]) {
  const { conversations } = await countedRun(name);
  const random = seededRandom("sound", name);
  const distrusted = (size: number): string => {
    const draws = Array.from({ length: DRAWS }, () => distrustOf(sampleOf(conversations, size, random)));
    return conversations.length > size ? `${(100 * draws.filter(Boolean).length) / DRAWS}%` : "-";
  };
  const figures = rates.map((rate) => percentageOf(rate, conversations, KEPT_TURNS)?.toFixed(1) ?? "-");
  sound.push([name, ...figures, distrustOf(conversations)?.reason ?? "none", distrusted(40), distrusted(10)]);
}
const head = ["Set", ...rates.map(({ name }) => name), "Finding", "In draws of 40", "In draws of 10"];
console.log(`## Sound sets\n\n${markdownTable(head, sound)}\n`);

const faults = Object.keys(PLANTED_FAULTS) as PlantedFault[];
const results: (PlantedResult & { fault: PlantedFault; percentage: number })[] = [];
for (const name of new Set(faults.flatMap(setsFor))) {
  for (let trial = 0; trial < trials; trial++) {
    const plant = await plantingIn(name, trial);
    for (const fault of faults.filter((each) => setsFor(each).includes(name))) {
      for (const percentage of PERCENTAGES) {
        const result = await plant(fault, percentage);
        const isAmiss = result.isFound === false || !result.failsCheck || result.alsoFound.length > 0;
        if (percentage === 100 && isAmiss)
          console.log(`- ${fault} in every turn of ${name}: ${JSON.stringify(result)}`);
        results.push({ ...result, fault, percentage });
      }
    }
  }
}
const detected = faults.map((fault) => {
  const cells = PERCENTAGES.map((percentage) => {
    const own = results.filter((each) => each.fault === fault && each.percentage === percentage);
    const found = own[0].isFound === null ? "-" : own.filter(({ isFound }) => isFound).length;
    return `${found} / ${own.filter(({ failsCheck }) => failsCheck).length}`;
  });
  return [fault, String(trials * setsFor(fault).length), ...cells];
});
const columns = ["Fault", "Runs", ...PERCENTAGES.map((each) => `${each}% of turns`)];
console.log(
  `## Planted faults: runs with the finding / runs that fail check on that rate\n\n${markdownTable(columns, detected)}`,
);
