import { Command } from "commander";
import { BASELINE_NAMES } from "../corpus/sources.ts";
import { listed } from "../io/wording.ts";
import { printResult, terminalListener } from "./output.ts";

export function corpusGetCommand(): Command {
  return new Command("get")
    .description("show a baseline's terms, and download its text into your cache")
    .argument("<name>", listed(BASELINE_NAMES, "or"))
    .option("--from <path>", "take the files from this file or folder instead")
    .option("--json", "print the result as JSON")
    .action(async (name: string, { from, json }: { from?: string; json?: boolean }): Promise<void> => {
      const { getCorpus } = await import("../jobs/get-corpus.ts");
      const result = await getCorpus(name, { from, ...terminalListener });
      const paths = result.files.map(({ path }) => `  ${path}`);
      printResult(result, json, () => [`The text of ${name} is ready, and its SHA-256 matches:`, ...paths].join("\n"));
    });
}
