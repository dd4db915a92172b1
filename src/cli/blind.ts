import { Command } from "commander";
import type { BlindOptions } from "../blind/blind.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { wholeNumber, withScoreOptions } from "./options.ts";
import {
  newReportFolder,
  type OutputFlags,
  printDryRun,
  printResult,
  printWarnings,
  terminalListener,
} from "./output.ts";

export function blindCommand(): Command {
  const command = new Command("blind")
    .description("write a page on which clinicians rate patients and people blind; or, with --key, read their answers")
    .argument("<input...>", "transcripts: a file, folder, glob or NAME=PATH; with --key, the raters' files")
    .option("--out <dir>", "where study.html and key.json go (default: a new dated folder in reports/)")
    .option("--excerpts <n>", "how many from each setting, and from people (default: 10)", wholeNumber(1))
    .option("--excerpt-turns <n>", "patient turns in an excerpt, up to 12 (default: 4)", wholeNumber(1))
    .option("--with-therapist", "show the therapist too: only if everyone talked to the same one")
    .option("--key <file>", "read answers against this key.json")
    .option("--json", "print the result as JSON");
  return withScoreOptions(command).action(run);
}

async function run(inputs: string[], flags: BlindOptions & OutputFlags & { key?: string }): Promise<void> {
  const { key, json } = flags;
  const { renderBlindResults, renderBlindStudy } = await import("../blind/terminal.ts");
  if (key !== undefined) {
    const result = await (await import("../blind/results.ts")).blindResults(inputs, { ...flags, key });
    printWarnings(result.warnings);
    return printResult(result, json, () => renderBlindResults(result, process.stdout.columns));
  }
  if (flags.dryRun) return printDryRun(json, inputs, flags, { turns: DEFAULT_TURNS, scored: true });
  const { blind } = await import("../blind/blind.ts");
  const study = await blind(inputs, { ...flags, ...terminalListener, out: flags.out ?? newReportFolder() });
  printWarnings(study.warnings);
  printResult(study, json, () => renderBlindStudy(study, process.stdout.columns));
}
