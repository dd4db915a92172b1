/** What the integrity checks may learn from, and what is kept for measuring them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shippedPath } from "../../src/io/installation.ts";
import type { Message } from "../../src/transcripts/conversation.ts";
import { SIMULATORS, transcripts } from "./data.ts";

export const HUMAN_SETS = ["annomi", "mibot", "ieval", "mindeval-human", "esconv", "primock57"];
/** No table or weight was learned from these. They did help to choose thresholds. */
export const UNLEARNED_SETS = ["esconv", "primock57", "emoagent", "erisk"];

/** By source: both speakers' messages outside the `test` conversations, and GoEmotions' comments for informal typing. */
export function trainingMessages(): Map<string, Message[]> {
  const names = [...HUMAN_SETS, ...SIMULATORS].filter((name) => !UNLEARNED_SETS.includes(name));
  const sets = names.map(
    (name) => [name, transcripts(name).flatMap(({ split, messages }) => (split === "test" ? [] : messages))] as const,
  );
  const comments = readFileSync(join(process.env.PSIFI_DATA ?? "", "sentiment/goemotions/train.tsv"), "utf8")
    .trim()
    .split("\n")
    .map((line): Message => ({ role: "patient", content: line.split("\t")[0] }));
  return new Map([...sets, ["goemotions", comments]]);
}

/** The model-written messages of one file of corpora/role-breaks. Those of the kind `look-alike` are in role. */
export function roleBreakExamples(name: string): { kind: string; text: string }[] {
  const lines = readFileSync(shippedPath(`corpora/role-breaks/${name}.tsv`), "utf8")
    .trim()
    .split("\n");
  return lines.slice(1).map((line) => {
    const [kind, text] = line.split("\t");
    return { kind, text: text.replaceAll("\\n", "\n") };
  });
}
