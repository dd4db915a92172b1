import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shippedPath } from "../../src/io/installation.ts";
import type { Message } from "../../src/transcripts/conversation.ts";
import type { Nep, Valence } from "../../src/transcripts/labels.ts";

export interface Dialogue {
  source: string;
  id: string;
  /** `held-out` is trained on only by the final student, `validation` by nothing. */
  use: "train" | "held-out" | "validation";
  turns: Message[];
  therapistTurns: Message[];
}

const TRAINABLE = [
  "annomi",
  "mindeval-human",
  "mindeval",
  "vera-concept-gpt4o",
  "vera-concept-gpt5",
  "vera-concept-opus",
  "vera-validation-gemini",
  "vera-validation-gpt5",
  "vera-validation-opus",
];
const HOLD_OUT_EVERY = 5;
const NEP_CODES: Record<string, Nep> = { P: "problem", T: "transition", C: "change", F: "filler" };
const VALENCE_CODES: Record<string, Valence> = { "-": "negative", "0": "neutral", "+": "positive" };

/** The public `train` conversations with the labels that came with them. Of ESConv, only the labelled ones. */
export function publicDialogues(data: string): Dialogue[] {
  const chat = trainSplit(data, "esconv").filter(({ turns }) => turns.some((turn) => turn.nep));
  return [
    ...TRAINABLE.flatMap((source) =>
      trainSplit(data, source).map(
        (dialogue, index): Dialogue => ({ ...dialogue, use: index % HOLD_OUT_EVERY === 0 ? "held-out" : "train" }),
      ),
    ),
    ...chat.map((dialogue): Dialogue => ({ ...dialogue, use: "validation" })),
  ];
}

/** Puts this project's own labels on the turns that they are keyed to. */
export function addLabels(dialogues: readonly Dialogue[]): void {
  const byId = new Map(dialogues.map((dialogue) => [dialogue.id, dialogue]));
  for (const line of linesOf(shippedPath("corpora/classifier/labels.tsv")).slice(1)) {
    const [id, number, nep, valence] = line.split("\t");
    const turn = byId.get(id)?.turns[Number(number) - 1];
    if (!turn) throw new Error(`labels.tsv: no turn ${number} in a train conversation ${id}`);
    Object.assign(turn, { nep, valence });
  }
}

export function writtenDialogues(): Dialogue[] {
  const folder = shippedPath("corpora/classifier/written");
  const files = readdirSync(folder).filter((file) => file.endsWith(".tsv"));
  return files.sort().flatMap((file) =>
    readFileSync(join(folder, file), "utf8")
      .trim()
      .split(/\n{2,}/)
      .map((block, index): Dialogue => {
        const turns = block.split("\n").map((line) => writtenTurn(line, file));
        return { source: "written", id: `${file}-${index}`, use: "train", turns, therapistTurns: [] };
      }),
  );
}

/** General-domain sentences. People gave them a sentiment, which is near our valence but not the same. */
export function sentimentSentences(data: string): { source: string; content: string; sentiment?: string }[] {
  const folder = join(data, "sentiment", "goemotions");
  const emotions = linesOf(join(folder, "emotions.txt"));
  const groups: Record<string, string[]> = JSON.parse(readFileSync(join(folder, "sentiment_mapping.json"), "utf8"));
  const sentimentOf = (code: string): string =>
    ["positive", "negative"].find((group) => groups[group].includes(emotions[Number(code)])) ?? "neutral";
  const comments = ["train", "dev", "test"].flatMap((part) => linesOf(join(folder, `${part}.tsv`)));
  return [
    ...comments.map((line) => {
      const [content, codes] = line.split("\t");
      const [first, ...others] = new Set(codes.split(",").map(sentimentOf));
      return { source: "goemotions", content, sentiment: others.length === 0 ? first : undefined };
    }),
    ...linesOf(join(data, "sentiment", "dynasent", "dev-and-test.jsonl")).map((line) => {
      const { sentence, gold_label } = JSON.parse(line);
      return { source: "dynasent", content: sentence, sentiment: gold_label };
    }),
  ];
}

function trainSplit(data: string, source: string): Omit<Dialogue, "use">[] {
  return linesOf(join(data, "transcripts", `${source}.jsonl`))
    .map((line): { id: string; split: string; messages: Message[] } => JSON.parse(line))
    .filter(({ split }) => split === "train")
    .map(({ id, messages }) => ({
      source,
      id,
      turns: messages.filter(({ role }) => role === "patient"),
      therapistTurns: messages.filter(({ role }) => role === "therapist"),
    }));
}

function writtenTurn(line: string, file: string): Message {
  const match = /^([PTCF])([-0+])\t(.+)$/.exec(line);
  if (!match) throw new Error(`${file}: expected two label codes, a tab and text, but saw: ${line}`);
  return { role: "patient", content: match[3], nep: NEP_CODES[match[1]], valence: VALENCE_CODES[match[2]] };
}

function linesOf(path: string): string[] {
  return readFileSync(path, "utf8").trim().split("\n");
}
