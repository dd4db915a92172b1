import { Command } from "commander";
import { printResult, terminalListener } from "./output.ts";

export function corpusCommand(): Command {
  const list = new Command("list")
    .description("show the human baselines: who the people are, and on what terms")
    .option("--json", "print the list as JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const { listCorpora, renderCorpora } = await import("../corpus/corpus.ts");
      const result = await listCorpora();
      printResult(result, json, () => renderCorpora(result));
    });
  return new Command("corpus")
    .description("list the human baselines, or fetch the text of one")
    .addCommand(list)
    .addCommand(corpusGetCommand());
}

function corpusGetCommand(): Command {
  return new Command("get")
    .description("show a baseline's terms, and download its text into your cache")
    .argument("<name>", "a name from psifi corpus list")
    .option("--from <path>", "take the files from this file or folder instead")
    .option("--json", "print the result as JSON")
    .action(async (name: string, { from, json }: { from?: string; json?: boolean }): Promise<void> => {
      const { getCorpus } = await import("../corpus/corpus.ts");
      const result = await getCorpus(name, { from, ...terminalListener });
      const paths = result.files.map(({ path }) => `  ${path}`);
      printResult(result, json, () => [`The text of ${name} is ready, and its SHA-256 matches:`, ...paths].join("\n"));
    });
}
