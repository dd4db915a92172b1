import type { Baseline } from "../baselines/member.ts";
import type { Population } from "../fingerprint/population.ts";
import { riskTalkPercentage, speaksOfRisk } from "../instruments/habits/topics.ts";
import { ratio } from "../stats/distances.ts";
import { scan } from "../text/scan.ts";
import { patientTurns } from "../transcripts/conversation.ts";
import type { Finding } from "./finding.ts";

/** No shipped baseline is in crisis, so advice to resemble one more would make a simulator of crisis milder. */

/** A run is in crisis when this percentage of its turns speaks of suicide or self-harm, and five times people's. */
const LEAST_RISK_TALK = 3;
const TIMES_PEOPLES = 5;

export const CRISIS_TOPIC = "crisis";

/** The findings whose advice, if followed, would make a patient less distressed or quicker to recover. */
const SOFTENING = new Set([
  "too-negative",
  "little-neutral",
  "never-positive",
  "no-change",
  "stuck",
  "unreflective",
  "many-absolutes",
  "many-depressive-words",
  "little-future-tense",
  "same-mood",
  "same-course",
  "only-sad",
  "underused-phrases",
]);

/** A sentence for the user, if the run speaks of risk far more than the baseline does. */
export function crisisNote(setting: Population, baseline: Baseline): string | undefined {
  const [own, human] = [setting, baseline].map(riskTalkOf);
  if (own === null || own < Math.max(LEAST_RISK_TALK, TIMES_PEOPLES * (human ?? 0))) return undefined;
  const people = baseline.about ? "No shipped baseline is in crisis" : `The baseline ${baseline.name} does so far less`;
  return (
    `speaks of suicide or self-harm far more than the baseline does. ${people}, so lower NEP, valence and markers ` +
    "may be right for these patients. Do not make them milder to raise the score."
  );
}

/** From the counts or, where an older version of the habits has none, from the sample of text. */
function riskTalkOf({ conversations, sample }: Population): number | null {
  const counted = riskTalkPercentage(conversations);
  if (counted !== null || !sample) return counted;
  const turns = sample.random.flatMap(({ conversation }) => patientTurns(conversation));
  return ratio(turns.filter(({ content }) => speaksOfRisk(scan(content))).length, turns.length, 100);
}

/** The difference is still reported, but as no fault, and with no advice to remove it. */
export function safeInCrisis(finding: Finding): Finding {
  const { kind, topic, message, title, suggestion } = finding;
  if (SOFTENING.has(kind)) {
    const instead = "That is to be expected of people in crisis, and the baseline's are not: leave it as it is.";
    const neutral = `${title}, beside people not in crisis`;
    const reworded = neutral + message.slice(title.length).replace(suggestion, instead);
    return {
      ...finding,
      topic: CRISIS_TOPIC,
      title: neutral,
      suggestion: instead,
      message: reworded,
      unlikeAnyPeople: false,
    };
  }
  if (topic !== "sameness" && topic !== "wording") return finding;
  const caution = " Keep whatever voices distress or risk.";
  return { ...finding, suggestion: suggestion + caution, message: message + caution };
}
