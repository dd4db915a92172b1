import { counted } from "../io/wording.ts";
import { tokensText } from "../render/numbers.ts";
import { terminalTable } from "../render/terminal.ts";
import type { SimulationPlan, SimulationResult } from "./result.ts";

export function renderSimulation({ cohort, vignettes, settings }: SimulationResult): string {
  const head = ["Transcripts", "Done", "Resumed", "Failed", "Ended early", "Patient tokens", "Chatbot tokens"];
  const rows = settings.map(({ file, conversations, resumed, failed, endedEarly, tokens }) => [
    file,
    ...[conversations, resumed, failed, endedEarly].map(String),
    ...[tokens.patient, tokens.chatbot].map(tokensText),
  ]);
  return `${terminalTable(head, rows)}\n\nCohort ${cohort}, ${counted(vignettes, "vignette")}.`;
}

export function renderSimulationPlan({ cohort, conversations, finished, sides }: SimulationPlan): string {
  const rows = sides.map(({ name, role, target, calls, inputTokens }) => [
    role === "patient" ? "patient" : "chatbot",
    name,
    target,
    ...[calls, inputTokens].map((count) => count.toLocaleString("en-US")),
  ]);
  return [
    `Would have ${counted(conversations, "conversation")} on cohort ${cohort}, beside ${finished} already finished.`,
    terminalTable(["Side", "Name", "Target", "Calls", "Input tokens"], rows, [0, 1, 2]),
    "Calls assume that no patient leaves early, and tokens that a message has 80.",
  ].join("\n\n");
}
