import { join } from "node:path";
import { Command } from "commander";
import type { AnalyzeOptions } from "../analyze/analyze.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { commaList, withScoreOptions } from "./options.ts";
import {
  newReportFolder,
  type OutputFlags,
  printDryRun,
  printResult,
  printWarnings,
  say,
  terminalListener,
} from "./output.ts";

export function analyzeCommand(): Command {
  const command = new Command("analyze")
    .description("rank settings against real people, and write a report")
    .argument("<input...>", "transcripts or a fingerprint: a file, folder, glob, - or NAME=PATH")
    .option("--out <dir>", "where the report goes (default: a new dated folder in reports/)")
    .option("--json", "print the result as JSON")
    .option("--by <fields>", "also score each value of these metadata fields", commaList)
    .option("--no-text", "keep all message text out of the report")
    .optionsGroup("Semantic overlap:")
    .option("--embeddings <local|url>", "measure it with a local model, or an OpenAI-compatible server")
    .option("--embedding-model <name|dir>", "the model (default for local: Xenova/all-MiniLM-L6-v2)")
    .option("--embedding-key-variable <name>", "the environment variable that holds the server's key");
  return withScoreOptions(command).action(async (inputs: string[], flags: AnalyzeOptions & OutputFlags) => {
    if (flags.dryRun) return printDryRun(flags.json, inputs, flags, { turns: DEFAULT_TURNS, scored: true });
    const { analyze } = await import("../analyze/analyze.ts");
    const { renderAnalysis } = await import("../analyze/terminal.ts");
    const out = flags.out ?? newReportFolder();
    const result = await analyze(inputs, { ...flags, ...terminalListener, out });
    const where = `Report: ${join(out, "report.html")}`;
    printWarnings(result.warnings);
    printResult(result, flags.json, () => `${renderAnalysis(result, process.stdout.columns)}\n\n${where}`);
    if (flags.json) say(where);
    if (result.incomplete) process.exitCode = 2;
  });
}
