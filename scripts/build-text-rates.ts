/** Rebuilds the baselines' grammar and sameness rates: `npm run text-rates [-- FOLDER_WITH_COPIES]`. */
import { BASELINES } from "../src/corpus/baselines.ts";
import { baselineText } from "../src/corpus/download.ts";
import { type TextRatesFile, textRatesPath } from "../src/corpus/text-rates.ts";
import { KEPT_TURNS } from "../src/dimensions/measurements.ts";
import { textRatesOf } from "../src/findings/text/people.ts";
import { readDistinct } from "../src/findings/text/reading.ts";
import { tagSample } from "../src/findings/text/tagging.ts";
import { writeAtomically } from "../src/io/atomic.ts";
import { getCorpus } from "../src/jobs/get-corpus.ts";
import { seededRandom } from "../src/stats/random.ts";

/** Enough that the baseline adds little to the error of a setting's much smaller sample. */
const TAGGED_WORDS = 60_000;

for (const { name, version } of BASELINES) {
  await getCorpus(name, { from: process.argv[2] });
  const readings = readDistinct((await baselineText(name)) ?? [], KEPT_TURNS);
  const tagged = tagSample(readings, TAGGED_WORDS, seededRandom("grammar", version));
  const byTurns = Array.from({ length: KEPT_TURNS }, (_, turn) => textRatesOf(readings, tagged, turn + 1));
  const file: TextRatesFile = { kind: "text-rates", schema: 1, byTurns };
  const json = JSON.stringify(file, (_, value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value));
  await writeAtomically(textRatesPath(version), `${json}\n`);
  console.log(`${name}: ${readings.length} conversations, ${tagged.length} sentences tagged`);
}
