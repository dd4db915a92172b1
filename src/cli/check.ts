import { join } from "node:path";
import { Command } from "commander";
import type { CheckOptions } from "../check/check.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { PsifiError } from "../io/errors.ts";
import { assignments, decimal, withScoreOptions } from "./options.ts";
import { type OutputFlags, printDryRun, printResult, printWarnings, say, terminalListener } from "./output.ts";

const percentage = (text: string): number => decimal(text.replace(/%\s*$/, ""));

export function checkCommand(): Command {
  const command = new Command("check")
    .description("fail if a new run is less like people than an old one, by more than chance")
    .argument("[input]", "the new run: transcripts or a fingerprint (default: check's `input` in psifi.yaml)")
    .option("--against <path>", "the old run: transcripts, or a fingerprint kept as a snapshot")
    .option("--setting <name>", "the setting to check, where the input has several")
    .option("--min <score=floor>", "fail below a floor, such as overall=60 or coverage=90%", assignments(percentage))
    .option(
      "--max <rate=percent>",
      "fail above a ceiling, such as role-break=1% or garbled=5%",
      assignments(percentage),
    )
    .option("--alpha <p>", "the chance that an unchanged simulator fails (default: 0.05)", decimal)
    .option("--tolerance <points>", "a drop this small is no regression (default: 1)", decimal)
    .option("--detect <points>", "say how many conversations a drop of this size needs (default: 3)", decimal)
    .option("--unpaired", "ignore profiles, and test every conversation")
    .option("--update", "save the new run as the snapshot, if it passes")
    .option("--force", "with --update, save it even if it fails or is smaller")
    .option("--junit <file>", "write JUnit XML")
    .option("--markdown <file>", "write a summary for a pull request")
    .option("--out <dir>", "write a before-and-after report")
    .option("--no-text", "keep all message text out of that report")
    .option("--json", "print the result as JSON");
  return withScoreOptions(command).action(async (input: string | undefined, flags: CheckOptions & OutputFlags) => {
    if (input === undefined) {
      throw new PsifiError("Name the new run: psifi check PATH. Or let psifi init PATH write it into psifi.yaml.");
    }
    const { against, json } = flags;
    if (flags.dryRun) return printDryRun(json, [input], flags, { turns: DEFAULT_TURNS, scored: true, against });
    const { check } = await import("../check/check.ts");
    const { renderCheck } = await import("../check/text.ts");
    const result = await check(input, { ...flags, ...terminalListener });
    printWarnings(result.warnings);
    printResult(result, json, () => renderCheck(result, process.stdout.columns));
    if (flags.out !== undefined) say(`Report: ${join(flags.out, "report.html")}`);
    if (flags.update && !result.updated) say("The snapshot was kept. To accept this run all the same, add --force.");
    if (!result.passed && !result.updated) process.exitCode = 1;
  });
}
