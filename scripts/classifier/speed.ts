// Prints the built-in labeler's load time and words a second, by CPU time, on turns that are already scanned.
// Usage: tsx scripts/classifier/speed.ts DATA
import { builtin1 } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { turnsInContext } from "../../src/instruments/measurements.ts";
import { scan } from "../../src/text/scan.ts";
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
console.log(`load: ${Math.round(1000 * cpuSeconds(() => builtin1.label([])))} ms`);

const dialogues = publicDialogues(data);
for (const prefix of ["", "vera", "esconv", "annomi"]) {
  const batch = dialogues
    .filter(({ source }) => source.startsWith(prefix))
    .map(({ id, turns }) => ({
      conversation: { id, messages: turns, metadata: {} },
      scanned: turns.map(({ content }) => scan(content)),
    }));
  const words = batch.flatMap(({ scanned }) => scanned).reduce((sum, turn) => sum + turn.words.length, 0);
  const pass = (): void => {
    for (const { scanned, conversation } of batch) builtin1.label(turnsInContext(conversation, scanned));
  };
  const [first, ...later] = Array.from({ length: PASSES + 1 }, () => words / cpuSeconds(pass) / 1e6);
  const median = later.sort((a, b) => a - b)[(PASSES - 1) / 2];
  console.log(`${prefix || "all"}, ${words} words: ${median.toFixed(2)}M a second (first pass ${first.toFixed(2)}M)`);
}
