// Prints each built-in labeler's load time and words a second, by CPU time, on turns that are already scanned.
// Only the patient's words are counted, though builtin-2 also scans and reads the end of the therapist's message.
// Usage: tsx scripts/classifier/speed.ts DATA
import { median } from "simple-statistics";
import { builtin1 } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { builtin2 } from "../../src/instruments/labelers/builtin/builtin-2.ts";
import { scannedTurns } from "./evaluation.ts";
import { publicDialogues } from "./sources.ts";

const PASSES = 7;

function cpuSeconds(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const [data] = process.argv.slice(2);
if (!data) throw new Error("Usage: speed.ts DATA");
const dialogues = publicDialogues(data);

for (const { version, label } of [builtin2, builtin1]) {
  console.log(`${version} loads in ${Math.round(1000 * cpuSeconds(() => label([])))} ms`);
  for (const prefix of ["", "vera", "esconv", "annomi", "ieval"]) {
    const batch = dialogues.filter(({ source }) => source.startsWith(prefix)).map(({ turns }) => scannedTurns(turns));
    const words = batch.flat().reduce((sum, { scanned }) => sum + scanned.words.length, 0);
    const pass = (): void => {
      for (const turns of batch) label(turns);
    };
    const [first, ...later] = Array.from({ length: PASSES + 1 }, () => words / cpuSeconds(pass) / 1e6);
    console.log(
      `  ${prefix || "all"}, ${words} words: ${median(later).toFixed(2)}M a second (first pass ${first.toFixed(2)}M)`,
    );
  }
}
