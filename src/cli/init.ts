import { Command, Option } from "commander";
import type { InitOptions, InitResult } from "../init/init.ts";
import { renderInspection } from "../inspect/terminal.ts";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import { withScoreOptions } from "./options.ts";
import { type OutputFlags, printDryRun, printResult, printWarnings, terminalListener } from "./output.ts";

export function initCommand(): Command {
  const command = new Command("init")
    .description("set up a gate here: write psifi.yaml and a first snapshot, and replace nothing")
    .argument("[input]", "the file, folder or glob that each run's transcripts go to", ".")
    .addOption(new Option("--ci <service>", "also write a workflow").choices(["github", "gitlab"]))
    .option("--snapshot <file>", "where the snapshot goes (default: patient.snapshot.jsonl)")
    .option("--setting <name>", "the setting to gate, where the input has several")
    .option("--json", "print the result as JSON");
  return withScoreOptions(command).action(async (input: string, flags: InitOptions & OutputFlags) => {
    if (flags.dryRun) return printDryRun(flags.json, [input], flags, { turns: KEPT_TURNS, scored: true });
    const { init } = await import("../init/init.ts");
    const result = await init(input, { ...flags, ...terminalListener });
    printWarnings(result.warnings);
    printResult(result, flags.json, () => describe(result, flags.ci !== undefined));
  });
}

function describe({ settings, written, kept }: InitResult, hasWorkflow: boolean): string {
  const files = [...written.map((path) => `Wrote ${path}`), ...kept.map((path) => `Kept ${path} as it was`)];
  const next = [
    "Commit these files. After each change to your simulator, write its transcripts to the same place and run: psifi check",
    ...(hasWorkflow
      ? ["The workflow's comments mark two things to fill in: your simulator, and where psifi comes from."]
      : []),
  ];
  return [...settings.map(renderInspection), files.join("\n"), next.join("\n")].join("\n\n");
}
