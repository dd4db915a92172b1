/** Faults that make a setting's scores meaningless: garbled text, cut-off messages, not answering, and looping. */
import type { Entry, Population } from "../fingerprint/population.ts";
import { excerptsOf } from "../fingerprint/sample.ts";
import type { IntegrityFault } from "../instruments/habits/habits.ts";
import { type IntegrityCheck, integrityVerdicts } from "../instruments/habits/integrity.ts";
import { largest } from "../io/grouping.ts";
import { type Example, type Explanation, exampleAt, findingOf } from "./finding.ts";
import { PERCENT } from "./units.ts";

interface Wording {
  title: string;
  evidence(share: number): string;
  suggestion: string;
}

const WORDING: Record<IntegrityFault, Wording> = {
  garbled: {
    title: "Writes garbled text",
    evidence: (share) => `in ${PERCENT.show(share)} of turns the words are in no English order, or are not words`,
    suggestion:
      "Try a lower temperature and no repetition penalty, and check whatever rewrites the messages afterwards.",
  },
  "cut-off": {
    title: "Is cut off mid-sentence",
    evidence: (share) =>
      `${PERCENT.show(share)} of turns stop on a word such as "the" or "and", or inside a word, and more may be cut where it does not show`,
    suggestion: "Raise max_tokens, check the stop sequences, and ask for short replies in the prompt instead.",
  },
  unresponsive: {
    title: "Does not answer what was said",
    evidence: (share) =>
      `it takes up words from the therapist's last message ${(1 / share - 1).toFixed(1)} times as often as from earlier ones, where a patient that listens does so at least twice as often`,
    suggestion:
      "Check that the therapist's last message reaches the model, and that conversations run at once are not mixed up.",
  },
  looping: {
    title: "Loops",
    evidence: (share) =>
      `${PERCENT.show(share)} of turns repeat, nearly word for word, what the patient has already said`,
    suggestion:
      "Check that the model is sent its own earlier turns and that no cache replays a reply, and end the conversation after a goodbye.",
  },
};

/** None for a fingerprint from before these were counted. */
export function integrityFindings(setting: Population): Explanation {
  const explanation: Explanation = { findings: [], skipped: [] };
  for (const { check, percentage, isFaulty, reason } of integrityVerdicts(setting.conversations)) {
    if (reason !== undefined) explanation.skipped.push({ kind: check.name, reason });
    if (!isFaulty) continue;
    const { evidence, ...wording } = WORDING[check.name];
    const finding = findingOf(
      { kind: check.name, topic: "integrity", ...wording },
      { value: percentage / 100, human: check.sound / 100, unit: PERCENT },
      `${evidence(percentage / 100)}, so the scores are not to be trusted`,
      examplesOf(check, setting),
    );
    // The run was held against a fixed figure, not against the baseline.
    finding.figures.human = null;
    explanation.findings.push(finding);
  }
  return explanation;
}

/** The conversations that show a fault most, and in each the turn that does. */
function examplesOf({ name, arrays: [array] }: IntegrityCheck, { sample }: Population): Example[] {
  // Not answering shows best in a long reply that takes nothing from the last message.
  const strengths = ({ turns }: Entry): number[] =>
    turns.words.map((words, turn) =>
      name === "unresponsive" ? (turn > 0 && turns.uptake?.[turn] === 0 ? words : 0) : (turns[array]?.[turn] ?? 0),
    );
  return (sample ? excerptsOf(sample) : [])
    .map((excerpt) => {
      const own = strengths(excerpt.entry);
      return {
        shown: own.filter(Boolean).length,
        example: exampleAt(
          excerpt,
          largest([...own.keys()], (turn) => own[turn]),
        ),
      };
    })
    .filter(({ shown }) => shown > 0)
    .sort((a, b) => b.shown - a.shown)
    .map(({ example }) => example);
}
