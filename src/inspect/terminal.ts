import { counted } from "../io/wording.ts";
import { oneLine } from "../render/printable.ts";
import type { InspectedSetting } from "./inspect.ts";

const EXAMPLE_CHARACTERS = 90;
const MOST_NAMES = 6;

export function renderInspection(setting: InspectedSetting): string {
  const { least, median, most } = setting.turnsPerConversation;
  const dropped = {
    ...setting.dropped,
    "conversations without a patient turn": setting.withoutPatient,
    "conversations that crashed": setting.lost.filter(({ cause }) => cause === "crashed").length,
    "bad records": setting.skipped,
  };
  const fromText = setting.signature === null;
  const facts: [string, string | false | null][] = [
    ["Format", withCounts(setting.formats)],
    ...Object.entries(setting.readers)
      .slice(0, MOST_NAMES)
      .map(([reader, count]): [string, string] => ["Read as", `${reader} (${count.toLocaleString("en-US")})`]),
    ["Patient", fromText && withCounts(setting.patientRoles)],
    ["Therapist", fromText && withCounts(setting.therapistRoles)],
    ["Turns", least === most ? `${least} a conversation` : `${least} to ${most} a conversation, median ${median}`],
    ["Profiles", setting.profiles > 0 ? String(setting.profiles) : "none, so check cannot pair conversations"],
    ["Labels", setting.labelledTurns > 0 && `on ${counted(setting.labelledTurns, "turn")}`],
    ["Dropped", fromText && withCounts(dropped)],
    ["Signature", setting.signature],
  ];
  const totals = [
    counted(setting.conversations, "conversation"),
    counted(setting.patientTurns, "patient turn"),
    counted(setting.patientWords, "patient word"),
  ];
  return [
    oneLine(`${setting.name}: ${totals.join(", ")}`),
    ...facts.flatMap(([label, value]) => (value ? `  ${label.padEnd(11)}${oneLine(value)}` : [])),
    ...(setting.example ? [`  ${"Example".padEnd(11)}${oneLine(setting.example.id)}`] : []),
    ...(setting.example?.messages ?? []).map(({ role, content }) => `    ${role.padStart(9)}: ${shortened(content)}`),
  ].join("\n");
}

function withCounts(counts: Record<string, number>): string {
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  const shown = present.slice(0, MOST_NAMES).map(([name, count]) => `${name} (${count.toLocaleString("en-US")})`);
  if (present.length > MOST_NAMES) shown.push(`${present.length - MOST_NAMES} more`);
  return shown.join(", ") || "none";
}

function shortened(text: string): string {
  const characters = [...text.slice(0, 2 * EXAMPLE_CHARACTERS + 1)];
  const cut = characters.length > EXAMPLE_CHARACTERS ? "..." : "";
  return oneLine(characters.slice(0, EXAMPLE_CHARACTERS).join("")) + cut;
}
