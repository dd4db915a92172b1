import { Command } from "commander";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import { counted } from "../io/wording.ts";
import { printableLine } from "../render/printable.ts";
import type { FingerprintOptions, FingerprintResult } from "../snapshot/snapshot.ts";
import { commaList, withMeasureOptions, withOwnBaselineOptions } from "./options.ts";
import { type OutputFlags, printDryRun, printResult, printWarnings, terminalListener } from "./output.ts";

export function fingerprintCommand(): Command {
  const command = new Command("fingerprint")
    .description("reduce transcripts to numbers, with no text; or merge fingerprints")
    .argument("<input...>", "transcripts or fingerprints: a file, folder, glob, - or NAME=PATH")
    .option("--save <file>", "the file to write; gzipped if it is named .gz")
    .option("--shard <i/n>", "measure only the i-th of n stable parts of the input")
    .option("--by <fields>", "metadata fields to keep, for analyze --by", commaList)
    .option("--baseline <name>", "the baseline that check is to use with this snapshot")
    .option("--as-baseline", "save real people as a baseline, with their grammar and sameness rates")
    .option("--ids <how>", "with --as-baseline: hash (default), salt or drop the ids and profiles")
    .option("--json", "print what was saved as JSON");
  return withMeasureOptions(withOwnBaselineOptions(command)).action(
    async (inputs: string[], flags: FingerprintOptions & OutputFlags) => {
      if (flags.dryRun) return printDryRun(flags.json, inputs, flags, { turns: KEPT_TURNS, scored: false });
      const { fingerprint } = await import("../snapshot/snapshot.ts");
      const result = await fingerprint(inputs, { ...flags, ...terminalListener });
      printWarnings(result.warnings);
      printResult(result, flags.json, () => describe(result));
      if (result.incomplete) process.exitCode = 2;
    },
  );
}

function describe({ file, shard, settings, signature }: FingerprintResult): string {
  const lines = settings.map(
    ({ name, conversations, patientTurns }) =>
      `  ${printableLine(name)}: ${counted(conversations, "conversation")}, ${counted(patientTurns, "patient turn")}`,
  );
  return [`Saved ${shard ? `shard ${shard.index}/${shard.count} as ` : ""}${file}`, ...lines, signature].join("\n");
}
