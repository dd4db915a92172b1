import { Command } from "commander";
import { counted } from "../io/wording.ts";
import type { CorpusEntry } from "../jobs/list-corpora.ts";
import { wrap } from "../report/terminal/wrap.ts";
import { corpusGetCommand } from "./corpus-get.ts";
import { printResult } from "./output.ts";

const CHOOSING =
  "Speech and typing differ as much as people and simulators do, so choose the people whom your patients should " +
  "resemble. For commercial work, use --baseline annomi or your own transcripts: --baseline PATH.";

export function corpusCommand(): Command {
  const list = new Command("list")
    .description("show the human baselines: who the people are, and on what terms")
    .option("--json", "print the list as JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const result = await (await import("../jobs/list-corpora.ts")).listCorpora();
      printResult(result, json, () => [...result.baselines.map(describe), paragraph(CHOOSING, "")].join("\n\n"));
    });
  return new Command("corpus")
    .description("list the human baselines, or fetch the text of one")
    .addCommand(list)
    .addCommand(corpusGetCommand());
}

function describe({
  name,
  conversations,
  patientTurns,
  people,
  credit,
  terms,
  defaultFor,
  hasText,
}: CorpusEntry): string {
  const role = defaultFor
    .map((method) => (method === "standard" ? " (default)" : ` (default under ${method})`))
    .join("");
  return [
    `${name}${role}: ${counted(conversations, "conversation")}, ${counted(patientTurns, "patient turn")}`,
    paragraph(people, "  People  "),
    paragraph(credit, "  Credit  "),
    paragraph(terms, "  Terms   "),
    paragraph(hasText ? "in your cache" : `not needed for scores; psifi corpus get ${name} fetches it`, "  Text    "),
  ].join("\n");
}

function paragraph(text: string, lead: string): string {
  return wrap(text, lead, process.stdout.columns);
}
