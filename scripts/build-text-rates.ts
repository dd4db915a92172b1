/** Rebuilds the baselines' grammar and sameness rates: `npm run text-rates [-- FOLDER_WITH_COPIES]`. */

import { baselineText } from "../src/baselines/download.ts";
import { BASELINES, type TextRatesFile, textRatesPath } from "../src/baselines/shipped.ts";
import { getCorpus } from "../src/corpus/corpus.ts";
import { readDistinct } from "../src/findings/text/reading.ts";
import { tagSample } from "../src/findings/text/tagging.ts";
import { textRatesOf } from "../src/findings/text/text-findings.ts";
import { KEPT_TURNS } from "../src/instruments/measurements.ts";
import { familyOf } from "../src/instruments/registry.ts";
import { writeAtomically } from "../src/io/atomic.ts";
import { seededRandom } from "../src/stats/random.ts";

/** Enough that the baseline adds little to the error of a setting's much smaller sample. */
const TAGGED_WORDS = 60_000;

for (const { version } of BASELINES) {
  const name = familyOf(version);
  await getCorpus(name, { from: process.argv[2] });
  const readings = readDistinct((await baselineText(name)) ?? [], KEPT_TURNS);
  const tagged = tagSample(readings, TAGGED_WORDS, seededRandom("grammar", version));
  const byTurns = Array.from({ length: KEPT_TURNS }, (_, turn) => textRatesOf(readings, tagged, turn + 1));
  const file: TextRatesFile = { kind: "text-rates", schema: 1, byTurns };
  const json = JSON.stringify(file, (_, value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value));
  await writeAtomically(textRatesPath(version), `${json}\n`);
  console.log(`${name}: ${readings.length} conversations, ${tagged.length} sentences tagged`);
}
