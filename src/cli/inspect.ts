import { Command } from "commander";
import type { InspectOptions } from "../inspect/inspect.ts";
import { renderInspection } from "../inspect/terminal.ts";
import { withReadOptions } from "./options.ts";
import { printResult, printWarnings, terminalListener } from "./output.ts";

export function inspectCommand(): Command {
  const command = new Command("inspect")
    .description("show what was read, as whom, and what was dropped")
    .argument("<input...>", "transcripts or a fingerprint: a file, folder, glob, - or NAME=PATH")
    .option("--json", "print it as JSON");
  return withReadOptions(command).action(async (inputs: string[], flags: InspectOptions & { json?: boolean }) => {
    const { inspect } = await import("../inspect/inspect.ts");
    const result = await inspect(inputs, { ...flags, ...terminalListener });
    printWarnings(result.warnings);
    printResult(result, flags.json, () => result.settings.map(renderInspection).join("\n\n"));
  });
}
