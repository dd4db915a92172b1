import { join } from "node:path";
import { Command } from "commander";
import type { HistoryOptions } from "../history/history.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { assignments, decimal, withScoreOptions } from "./options.ts";
import {
  newReportFolder,
  type OutputFlags,
  printDryRun,
  printResult,
  printWarnings,
  say,
  terminalListener,
} from "./output.ts";

export function historyCommand(): Command {
  const command = new Command("history")
    .description("show where a simulator's versions have led, and which steps were real changes")
    .argument("<run...>", "oldest first: transcripts, snapshots or stored results, as PATH or NAME=PATH")
    .option("--out <dir>", "where the page goes (default: a new dated folder in reports/)")
    .option("--notes <version=text>", "what changed in a version; give it once for each", assignments(String))
    .option("--setting <name>", "the setting to follow through runs that hold several")
    .option("--alpha <p>", "the chance that an unchanged step is flagged (default: 0.05)", decimal)
    .option("--tolerance <points>", "a change this small is not flagged (default: 1)", decimal)
    .option("--unpaired", "ignore profiles, and test every conversation")
    .option("--json", "print the result as JSON");
  return withScoreOptions(command).action(async (inputs: string[], flags: HistoryOptions & OutputFlags) => {
    if (flags.dryRun) return printDryRun(flags.json, inputs, flags, { turns: DEFAULT_TURNS, scored: true });
    const { history } = await import("../history/history.ts");
    const { renderHistory } = await import("../history/text.ts");
    const out = flags.out ?? newReportFolder();
    const result = await history(inputs, { ...flags, ...terminalListener, out });
    const where = `Page: ${join(out, "history.html")}`;
    printWarnings(result.warnings);
    printResult(result, flags.json, () => `${renderHistory(result, process.stdout.columns)}\n\n${where}`);
    if (flags.json) say(where);
  });
}
