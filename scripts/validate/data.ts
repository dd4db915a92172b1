import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { textBeforeClosing } from "../../src/baselines/member.ts";
import { sampleOf, seededRandom } from "../../src/stats/random.ts";
import type { Message } from "../../src/transcripts/conversation.ts";
/** The public transcripts, and the people among them that ship as baselines and as marks. */

export const SIMULATORS = [
  ...["concept-gpt4o", "concept-gpt5", "concept-opus"].map((name) => `vera-${name}`),
  ...["validation-gemini", "validation-gpt5", "validation-opus"].map((name) => `vera-${name}`),
  "mindeval",
  "emoagent",
  "erisk",
];

export type Transcript = { id: string; messages: Message[]; [field: string]: unknown };

export function transcripts(name: string): Transcript[] {
  const data = process.env.PSIFI_DATA;
  if (!data) throw new Error("Set PSIFI_DATA; see docs/development.md.");
  const folder = existsSync(join(data, "people", `${name}.jsonl`)) ? "people" : "transcripts";
  const lines = readFileSync(join(data, folder, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}

export function esconvOn(topics: "depression" | "other topics"): Transcript[] {
  const isDepression = ({ emotion, problem }: Transcript): boolean => `${emotion} ${problem}`.includes("depression");
  return transcripts("esconv").filter((conversation) => isDepression(conversation) === (topics === "depression"));
}

/** Without its last three turns, and without the buttons pressed in answer to the chatbot's one fixed question. */
function mibotSpeech(conversation: Transcript): Transcript[] {
  return textBeforeClosing([{ ...conversation, metadata: {} }], 3).map(({ id, messages }) => {
    const asks = (message?: Message): boolean => /continue the conversation\?\s*$/.test(message?.content ?? "");
    return { id, messages: messages.filter((message, place) => !asks(message) && !asks(messages[place - 1])) };
  });
}

/** The conversations behind each shipped version that has files of its own. */
export const PEOPLE_TEXT: Record<string, () => Transcript[]> = {
  "esconv-depression-1": () => esconvOn("depression"),
  "esconv-1": () => transcripts("esconv"),
  "annomi-1": () => transcripts("annomi"),
  "pooled-1": () => [...transcripts("esconv"), ...transcripts("annomi")],
  "mibot-1": () => transcripts("mibot").flatMap(mibotSpeech),
  "primock57-1": () => transcripts("primock57"),
  "mindeval-people-1": () => transcripts("mindeval-human"),
  "esconv-other-topics-1": () => sampleOf(esconvOn("other topics"), 200, seededRandom("elsewhere")),
};
