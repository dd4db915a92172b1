import { join } from "node:path";
import { Command } from "commander";
import { PsifiError } from "../io/errors.ts";
import type { JudgeOptions } from "../judge/judge.ts";
import { describePlan, type LlmPlan } from "../llm/usage.ts";
import type { RatingRunOptions } from "../rating/run.ts";
import { wholeNumber, withLlmOptions, withReadOptions } from "./options.ts";
import { newReportFolder, type OutputFlags, printResult, printWarnings, say, terminalListener } from "./output.ts";

export function judgeCommand(): Command {
  const command = new Command("judge")
    .description("have an LLM rate the chatbot in transcripts against a rubric, and write a leaderboard")
    .argument("<input...>", "transcripts: a file, folder, glob, - or NAME=PATH")
    .option("--rubric <name|file>", "the questions, in YAML (default: support)")
    .option("--reference <setting>", "take every paired difference from this setting")
    .option("--audit <file>", "the result.json of psifi audit: ask only about the risks that were really voiced")
    .option("--baseline <name|path>", "the people to compare the patients with (default: people)")
    .option("--no-fidelity", "do not score the patients");
  return withRatingOptions(command).action(async (inputs: string[], flags: JudgeOptions & OutputFlags) => {
    const { judge, planJudging } = await import("../judge/judge.ts");
    if (flags.dryRun) return printPlan(await planJudging(inputs, flags), flags);
    const { renderJudgement } = await import("../judge/terminal.ts");
    const { incomplete } = await runRating(judge, renderJudgement, inputs, flags);
    if (incomplete) throw new PsifiError("Over 5% of the items could not be judged. The report covers the rest.");
  });
}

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
