import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { PsifiError } from "../io/errors.ts";
import { counted } from "../io/wording.ts";
import type { LabelOptions } from "../label/label.ts";
import { describePlan } from "../llm/usage.ts";
import { wholeNumber, withLlmOptions, withReadOptions } from "./options.ts";
import { printResult, printWarnings, say, terminalListener } from "./output.ts";

export function labelCommand(): Command {
  const command = new Command("label")
    .description("print transcripts as native JSON Lines, with nep and valence on every patient turn")
    .argument("<input...>", "files, folders, globs or -")
    .option("--labeler <name>", "builtin or llm (default: llm with --model, else builtin)")
    .option("--emotion", "have the LLM label emotion too")
    .option("--turns <n>", "label only each conversation's first turns (default: all)", wholeNumber(1))
    .option("--save <file>", "write the transcripts here instead")
    .option("--sheet <file>", "also write a CSV sheet for a clinician to label blind")
    .option("--sample <n>", "how many patient turns the sheet holds", wholeNumber(1))
    .option("--seed <n>", "picks the sheet's turns (default: 0)", wholeNumber(0))
    .option("--json", "print one JSON result, with counts and token use");
  return withLlmOptions(withReadOptions(command)).action(run);
}

async function run(inputs: string[], flags: LabelOptions & { json?: boolean; dryRun?: boolean }): Promise<void> {
  const { label, nativeLines, planLabel } = await import("../label/label.ts");
  const options = { ...flags, ...terminalListener };
  if (flags.dryRun) {
    const plan = await planLabel(inputs, options);
    printWarnings(plan.warnings);
    return printResult(plan, flags.json, () => describePlan(plan));
  }
  const result = await label(inputs, options);
  if (flags.json) printResult(result, true, () => "");
  else if (flags.save === undefined) await pipeline(nativeLines(result.conversations), process.stdout, { end: false });
  say(`Labelled ${counted(result.labelled, "turn")} with ${result.labeler}.`);
  printWarnings(result.warnings);
  if (result.incomplete) throw new PsifiError("Over 5% of the turns are unlabelled. The rest were written.");
}
