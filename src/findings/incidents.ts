import type { Population } from "../fingerprint/population.ts";
import { excerptsOf } from "../fingerprint/sample.ts";
import { sumOverTurns } from "../instruments/habits/habits.ts";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import { counted } from "../io/wording.ts";
import { type Advice, type Explanation, exampleAt, findingOf } from "./finding.ts";
import { integrityFindings } from "./integrity.ts";
import { PERCENT } from "./units.ts";

/** Role breaks and logged errors. Each is a fault in itself, so one is enough, in any turn and at any sample size. */

type Incident = "roleBreak" | "loggedError";

const WORDING: Record<Incident, Advice & { what: string }> = {
  roleBreak: {
    kind: "role-break",
    topic: "role",
    title: "Leaves its role",
    what: "the patient speaks as an AI, refuses the role or counsels the therapist",
    suggestion:
      "Try saying in the system prompt what the simulation is for and that the model is only ever the patient, " +
      "and check that the therapist's messages reach it as the user's.",
  },
  loggedError: {
    kind: "logged-error",
    topic: "errors",
    title: "Logs errors as speech",
    what: "the message is error text, which is scored as if the patient had said it",
    suggestion: "Make the harness retry or stop when a call fails, and run those conversations again.",
  },
};

const EMPTY_OR_ERROR = "the reply is empty or is error text, as when a call has failed";

/** These and the integrity findings: what is wrong with a setting whatever people it is compared with. */
export function incidentFindings(setting: Population, baseline: Population): Explanation {
  const explanation = integrityFindings(setting);
  for (const incident of Object.keys(WORDING) as Incident[]) {
    const { what, ...advice } = WORDING[incident];
    const reason = habitObstacle(incident, setting);
    if (reason) {
      explanation.skipped.push({ kind: advice.kind, reason });
      continue;
    }
    const { turns, conversations, share } = occurrences(setting, incident);
    const human = habitObstacle(incident, baseline, setting.signature.habits)
      ? null
      : occurrences(baseline, incident).share;
    if (share <= (human ?? 0)) continue;

    const people = human === null ? "" : `, against ${PERCENT.show(human)} for people`;
    const hasEmpty =
      incident === "loggedError" && setting.conversations.some(({ turns }) => turns.emptyReplies?.some(Boolean));
    const where = `${counted(turns, "turn")} (${PERCENT.show(share)}${people}) of ${counted(conversations, "conversation")}`;
    const examples = (setting.sample ? excerptsOf(setting.sample) : [])
      .map((excerpt) => exampleAt(excerpt, (excerpt.entry.turns[incident] ?? []).findIndex(Boolean)))
      .filter(({ turn }) => turn > 0);
    const finding = findingOf(
      advice,
      { value: share, human: human ?? 0, unit: PERCENT },
      `in ${where}, ${hasEmpty ? EMPTY_OR_ERROR : what}`,
      examples,
    );
    if (human === null) finding.figures.human = null;
    explanation.findings.push(finding);
  }
  return explanation;
}

function occurrences(
  population: Population,
  incident: Incident,
): { turns: number; conversations: number; share: number } {
  let [turns, conversations, allTurns] = [0, 0, 0];
  for (const entry of population.conversations) {
    const flags = entry.turns[incident] ?? [];
    const flagged = sumOverTurns(entry, incident, KEPT_TURNS);
    turns += flagged;
    conversations += Math.sign(flagged);
    allTurns += flags.length + sumOverTurns(entry, "emptyReplies", KEPT_TURNS);
  }
  return { turns, conversations, share: turns / allTurns };
}

/** Why a population's counts of a habit cannot be used, if they cannot. `version` is what they are to be held against. */
export function habitObstacle(
  habit: string,
  { name, signature, conversations, file }: Population,
  version = signature.habits,
): string | undefined {
  const remedy = `Save it again: psifi fingerprint TRANSCRIPTS --save ${file ?? "FILE"}`;
  if (signature.habits && signature.habits !== version) {
    return `the habits of "${name}" were counted by ${signature.habits}, not ${version}. ${remedy}`;
  }
  const isCounted = signature.habits && conversations.every((entry) => entry.turns[habit]);
  return isCounted ? undefined : `the fingerprint of "${name}" has no such counts. ${remedy}`;
}
