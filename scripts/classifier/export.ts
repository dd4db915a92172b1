// Writes WORK/examples.jsonl and WORK/transfer.jsonl: every text that training may see, split as the labeler splits it.
// The final set is not among them.
// Usage: tsx scripts/classifier/export.ts DATA WORK
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promptEnding, signsIn } from "../../src/instruments/labelers/builtin/signs.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { type ScannedText, scan } from "../../src/text/scan.ts";
import { spellingsOf } from "../../src/text/vocabulary.ts";
import { composedTurns } from "./compose.ts";
import { generalSentences, publicDialogues, setAsideTurns, writtenDialogues } from "./sources.ts";
import { transferTurns } from "./transfer.ts";

/** Each sentence is its words and then its closing mark. */
function tokenised(scanned: ScannedText): {
  text: string;
  sentences: string[][];
  signs: readonly string[];
} {
  const { text, sentences } = scanned;
  const spellings = spellingsOf(scanned);
  return {
    text,
    sentences: sentences.map(({ end, mark }, index) => [...spellings.slice(sentences[index - 1]?.end, end), mark]),
    signs: signsIn(text),
  };
}

function withPrompt(content: string, prompt: string): object {
  const asked = tokenised(promptEnding(prompt));
  return { ...tokenised(scan(content)), prompt: asked.text, asked: asked.sentences };
}

function writeLines(path: string, records: readonly object[]): void {
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

const [data, work] = process.argv.slice(2);
if (!work) throw new Error("Usage: export.ts DATA WORK");
mkdirSync(work, { recursive: true });

const dialogues = [...publicDialogues(data), ...writtenDialogues()].filter(
  ({ use }) => use === "train" || use === "tune",
);
const general = generalSentences(data);
writeLines(join(work, "examples.jsonl"), [
  ...dialogues.flatMap(({ source, id, use, turns }) =>
    turns.map(({ content, prompt, ...labels }) => ({ source, id, use, ...labels, ...withPrompt(content, prompt) })),
  ),
  ...composedTurns(seededRandom("composed")).map(({ content, ...rest }) => ({
    use: "composed",
    ...rest,
    ...tokenised(scan(content)),
  })),
  ...setAsideTurns("tune").map(({ kind, text }) => ({ use: "tune", kind, ...tokenised(scan(text)) })),
  ...general.map((content) => ({ use: "general", ...tokenised(scan(content)) })),
]);

const training = dialogues.filter(({ use }) => use === "train");
writeLines(
  join(work, "transfer.jsonl"),
  transferTurns(training, general, seededRandom("transfer")).map(({ kind, content, prompt }) => ({
    kind,
    ...withPrompt(content, prompt),
  })),
);
