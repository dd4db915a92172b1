/** The public conversations, and the part of them that the integrity checks may learn from. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../src/transcripts/conversation.ts";

export interface PublicConversation {
  id: string;
  split?: string;
  profile?: string;
  messages: Message[];
  [field: string]: unknown;
}

const VERA_SETS = [
  "concept-gpt4o",
  "concept-gpt5",
  "concept-opus",
  "validation-gemini",
  "validation-gpt5",
  "validation-opus",
].map((name) => `vera-${name}`);
export const HUMAN_SETS = ["annomi", "mibot", "ieval", "mindeval-human", "esconv", "primock57"];
export const SIMULATED_SETS = [...VERA_SETS, "mindeval", "emoagent", "erisk"];
/** Nothing was learned from these, and no threshold was chosen on them. */
export const UNSEEN_SETS = ["esconv", "primock57", "emoagent", "erisk"];

function linesOf(...path: string[]): string[] {
  if (!process.env.PSIFI_DATA) throw new Error("Set PSIFI_DATA; see docs/development.md.");
  return readFileSync(join(process.env.PSIFI_DATA, ...path), "utf8")
    .trim()
    .split("\n");
}

export function publicSet(name: string): PublicConversation[] {
  const isPeople = existsSync(join(process.env.PSIFI_DATA ?? "", "people", `${name}.jsonl`));
  return linesOf(isPeople ? "people" : "transcripts", `${name}.jsonl`).map((line) => JSON.parse(line));
}

/** By source: both speakers' messages outside the `test` conversations, and GoEmotions' comments for informal typing. */
export function trainingMessages(): Map<string, Message[]> {
  const names = [...HUMAN_SETS, ...SIMULATED_SETS].filter((name) => !UNSEEN_SETS.includes(name));
  const messagesOf = (name: string): Message[] =>
    publicSet(name).flatMap(({ split, messages }) => (split === "test" ? [] : messages));
  const comments = linesOf("sentiment", "goemotions", "train.tsv").map(
    (line): Message => ({ role: "patient", content: line.split("\t")[0] }),
  );
  return new Map([...names.map((name) => [name, messagesOf(name)] as const), ["goemotions", comments]]);
}
