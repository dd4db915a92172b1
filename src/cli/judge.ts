import { join } from "node:path";
import { Command } from "commander";
import { PsifiError } from "../io/errors.ts";
import type { JudgeOptions } from "../judge/judge.ts";
import { describePlan } from "../llm/usage.ts";
import { wholeNumber, withLlmOptions, withReadOptions } from "./options.ts";
import type { OutputFlags } from "./output.ts";
import { newReportFolder, printResult, printWarnings, say, terminalListener } from "./output.ts";

export function judgeCommand(): Command {
  const command = new Command("judge")
    .description("have an LLM rate the chatbot in transcripts against a rubric, and write a leaderboard")
    .argument("<input...>", "transcripts: a file, folder, glob, - or NAME=PATH")
    .option("--rubric <name|file>", "the questions, in YAML (default: support)")
    .option("--reference <setting>", "take every paired difference from this setting")
    .option("--out <dir>", "where the report goes (default: a new dated folder in reports/)")
    .option("--no-text", "aggregates only: no text, and nothing about any one conversation")
    .option("--baseline <name|path>", "the people to compare the patients with (default: esconv-depression)")
    .option("--no-fidelity", "do not score the patients")
    .option("--seed <n>", "seeds the intervals and the sheet (default: 0)", wholeNumber(0))
    .option("--note <text>", "recorded in the result")
    .option("--json", "print the result as JSON")
    .optionsGroup("Calibration:")
    .option("--sheet <file>", "also write a CSV sheet for clinicians to rate blind")
    .option("--sample <n>", "how many conversations the sheet holds (default: 30)", wholeNumber(1))
    .option("--calibration <file>", "the JSON from psifi agreement for this judge, to show in the report");
  return withLlmOptions(withReadOptions(command)).action(run);
}

async function run(inputs: string[], flags: JudgeOptions & OutputFlags): Promise<void> {
  const { judge, planJudging } = await import("../judge/judge.ts");
  if (flags.dryRun) {
    const plan = await planJudging(inputs, flags);
    printWarnings(plan.warnings);
    return printResult(plan, flags.json, () => describePlan(plan));
  }
  const { renderJudgement } = await import("../judge/terminal.ts");
  const out = flags.out ?? newReportFolder();
  const result = await judge(inputs, { ...flags, ...terminalListener, out });
  const where = `Report: ${join(out, "report.html")}`;
  printWarnings(result.warnings);
  printResult(result, flags.json, () => `${renderJudgement(result, process.stdout.columns)}\n\n${where}`);
  if (flags.json) say(where);
  if (result.incomplete) throw new PsifiError("Over 5% of the items could not be judged. The report covers the rest.");
}
