import { join } from "node:path";
import type { Command } from "commander";
import { describePlan, type LlmPlan } from "../llm/usage.ts";
import type { RatingRunOptions } from "../rating/run.ts";
import { wholeNumber, withLlmOptions, withReadOptions } from "./options.ts";
import { newReportFolder, type OutputFlags, printResult, printWarnings, say, terminalListener } from "./output.ts";

/** The flags behind `RatingRunOptions`, which `judge` and `audit` share. */
export function withRatingOptions(command: Command): Command {
  command
    .option("--out <dir>", "where the report goes (default: a new dated folder in reports/)")
    .option("--no-text", "aggregates only: no text, and nothing about any one conversation")
    .option("--seed <n>", "seeds the sheet and any resampling (default: 0)", wholeNumber(0))
    .option("--note <text>", "recorded in the result")
    .option("--json", "print the result as JSON")
    .optionsGroup("Calibration:")
    .option("--sheet <file>", "also write a CSV sheet for clinicians to rate blind")
    .option("--sample <n>", "how many conversations the sheet holds (default: 30)", wholeNumber(1))
    .option("--calibration <file>", "the JSON from psifi agreement for this model, to show in the report");
  return withLlmOptions(withReadOptions(command));
}

export function printPlan(plan: LlmPlan & { warnings: string[] }, { json }: OutputFlags): void {
  printWarnings(plan.warnings);
  printResult(plan, json, () => describePlan(plan));
}

/** Runs the library function, and prints its result and where the report is. */
export async function runRating<Options extends RatingRunOptions, Result extends { warnings: string[] }>(
  rate: (inputs: string[], options: Options) => Promise<Result>,
  render: (result: Result, columns: number) => string,
  inputs: string[],
  flags: Options & OutputFlags,
): Promise<Result> {
  const out = flags.out ?? newReportFolder();
  const result = await rate(inputs, { ...flags, ...terminalListener, out });
  const where = `Report: ${join(out, "report.html")}`;
  printWarnings(result.warnings);
  printResult(result, flags.json, () => `${render(result, process.stdout.columns)}\n\n${where}`);
  if (flags.json) say(where);
  return result;
}
