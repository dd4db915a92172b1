import { Command } from "commander";
import { PsifiError } from "../io/errors.ts";
import type { JudgeOptions } from "../judge/judge.ts";
import type { OutputFlags } from "./output.ts";
import { printPlan, runRating, withRatingOptions } from "./rating.ts";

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
