// Writes WORK/examples.jsonl and WORK/transfer.jsonl: every text that training may see, split as the labeler splits it.
// The final set is not among them.
// Usage: tsx scripts/classifier/export.ts DATA WORK
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signsIn } from "../../src/labelers/builtin2/signs.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { scan } from "../../src/text/scan.ts";
import { generalSentences, publicDialogues, writtenDialogues } from "./sources.ts";
import { transferTexts } from "./transfer.ts";

const PROMPT_WORDS = 14;

/** Each sentence is its words and then its closing mark. */
function tokenised(content: string): { text: string; sentences: string[][]; signs: readonly string[] } {
  const { text, words, sentences } = scan(content);
  const spellings = words.map((word) => word.spelling);
  return {
    text,
    sentences: sentences.map(({ end, mark }, index) => [...spellings.slice(sentences[index - 1]?.end, end), mark]),
    signs: signsIn(text),
  };
}

function writeLines(path: string, records: readonly object[]): void {
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

const [data, work] = process.argv.slice(2);
if (!work) throw new Error("Usage: export.ts DATA WORK");
mkdirSync(work, { recursive: true });

const dialogues = [...publicDialogues(data), ...writtenDialogues("written")].filter(({ use }) => use !== "final");
const general = generalSentences(data);
writeLines(join(work, "examples.jsonl"), [
  ...dialogues.flatMap(({ source, id, use, turns }) =>
    turns.map(({ content, prompt, ...labels }) => {
      const asked = tokenised(scan(prompt).text.split(/\s+/).slice(-PROMPT_WORDS).join(" "));
      return { source, id, use, ...labels, ...tokenised(content), prompt: asked.text, asked: asked.sentences };
    }),
  ),
  ...general.map(({ content, tags }) => ({ use: "general", tags, ...tokenised(content) })),
]);

const transfer = transferTexts(
  dialogues.filter(({ use }) => use === "train"),
  general.map(({ content }) => content),
  seededRandom("transfer"),
);
writeLines(join(work, "transfer.jsonl"), transfer.map(tokenised));
