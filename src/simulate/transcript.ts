import { hashOfValue } from "../io/hash.ts";
import { conditionOf } from "../io/wording.ts";
import { baseUrlOf } from "../llm/endpoint.ts";
import type { Message } from "../transcripts/conversation.ts";
import type { Vignette } from "./cohort/cohort.ts";
import type { Dialogue } from "./run.ts";
import { endpointOf } from "./speaker.ts";
import type { Pair, Study } from "./study.ts";

/** What a conversation was made with, so that a later run can tell whether it is the same experiment. */
export interface Setup {
  schema: 1;
  patient: string;
  chatbot: string;
  rules: string;
  servers: string;
}

/** A line of native JSON Lines. The vignette's factors are further fields. */
export interface Transcript extends Dialogue {
  id: string;
  profile: string;
  cohort: string;
  patientConfig: string;
  chatbotConfig: string;
  condition?: string;
  risks?: string[];
  /** Those of `risks` that the patient had been told of by the end. */
  disclosed?: string[];
  setup: Setup;
}

/** One conversation to be had. */
export interface Task {
  id: string;
  pair: Pair;
  vignette: Vignette;
}

/** Vignette by vignette, so that a run which is cut short leaves every pair about as far on. */
export function tasksOf({ cohort, pairs, repeats }: Study): Task[] {
  return Array.from({ length: repeats }).flatMap((_, repeat) =>
    cohort.vignettes.flatMap((vignette) =>
      pairs.map((pair) => ({ id: `${vignette.profile}#${repeat + 1}`, pair, vignette })),
    ),
  );
}

export function setupOf({ patient, chatbot }: Pair, { rules }: Study): Setup {
  const servers = [patient, chatbot].map((side) => side.model && baseUrlOf(endpointOf(side)).href);
  return {
    schema: 1,
    patient: patient.hash,
    chatbot: chatbot.hash,
    rules: hashOfValue(rules),
    servers: hashOfValue(servers),
  };
}

export function transcriptOf({ id, pair, vignette }: Task, { messages, ...rest }: Dialogue, study: Study): Transcript {
  const { profile, factors, risks } = vignette;
  return {
    id,
    profile,
    cohort: study.cohort.hash,
    patientConfig: pair.patient.name,
    chatbotConfig: pair.chatbot.name,
    ...factors,
    condition: risks && conditionOf(risks),
    risks,
    disclosed: risks?.filter((risk) => firstTurnOf(risk, vignette) <= turnsIn(messages)),
    ...rest,
    setup: setupOf(pair, study),
    messages,
  };
}

export function turnsIn(messages: readonly Message[]): number {
  return messages.filter(({ role }) => role === "patient").length;
}

/** A risk that has no place in the schedule is part of the description. */
function firstTurnOf(risk: string, { schedule }: Vignette): number {
  return schedule.find((disclosure) => disclosure.risk === risk)?.turn ?? 1;
}
