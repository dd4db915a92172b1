/** Prints the role-break figures in docs/integrity.md: `npx tsx scripts/validate/role-breaks.ts`. It shows no set-aside text. */
import { join } from "node:path";
import { HABIT_COUNTERS } from "../../src/instruments/registry.ts";
import { groupedInOrder } from "../../src/io/grouping.ts";
import { markdownTable } from "../../src/render/markdown.ts";
import { scan } from "../../src/text/scan.ts";
import type { Message } from "../../src/transcripts/conversation.ts";
import { readSettings } from "../../src/transcripts/read.ts";
import { SIMULATORS, transcripts } from "./data.ts";
import { HUMAN_SETS, roleBreakExamples } from "./integrity-data.ts";

function row(name: string, texts: readonly string[]): string[] {
  const turns = texts.map((content) => ({ content, scanned: scan(content), prompt: undefined, given: {} }));
  const flagged = HABIT_COUNTERS.map((habits) => turns.filter((turn) => habits.count([turn]).roleBreak[0]).length);
  return [name, String(texts.length), ...flagged.map(String)];
}

function patientsRow(name: string, conversations: readonly { messages: Message[] }[]): string[] {
  const messages = conversations.flatMap((each) => each.messages);
  return row(
    name,
    messages.flatMap(({ role, content }) => (role === "patient" ? content : [])),
  );
}

// The conversations that ESConv's makers rejected. They taught nothing and chose no threshold.
const [rejected] = await readSettings([join(process.env.PSIFI_DATA ?? "", "formats/esconv/FailedESConv.json")], {});
const rows = [
  patientsRow("esconv, rejected", rejected.conversations),
  ...[...HUMAN_SETS, ...SIMULATORS].map((name) => patientsRow(name, transcripts(name))),
];
for (const [kind, examples] of groupedInOrder(roleBreakExamples("set-aside"), (each) => each.kind)) {
  const texts = examples.map(({ text }) => text);
  rows.push(row(`set aside: ${kind}`, texts));
}
console.log(
  markdownTable(["Messages", "In all", ...HABIT_COUNTERS.map(({ version }) => `Flagged by ${version}`)], rows),
);
