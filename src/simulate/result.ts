import { counted, tallied } from "../io/wording.ts";
import { baseUrlOf } from "../llm/endpoint.ts";
import { filterWarnings, type PromptRefusal } from "../llm/failure.ts";
import { estimateTokens, sumOfTokens } from "../llm/usage.ts";
import { briefingAt, instructionsFor } from "./instructions.ts";
import { endpointOf } from "./speaker.ts";
import type { Saved } from "./store.ts";
import type { Pair, Side, Study } from "./study.ts";
import { setupOf, type Task, type Transcript, turnsIn } from "./transcript.ts";

export interface SimulationResult {
  kind: "simulation";
  schema: 1;
  version: string;
  /** The hash of the vignettes. */
  cohort: string;
  vignettes: number;
  /** One for each patient with each chatbot. */
  settings: PairSummary[];
  /** Whether a conversation failed. The command then exits 2, and another run tries those again. */
  incomplete: boolean;
  warnings: string[];
}

export interface SimulationPlan {
  kind: "simulation-plan";
  schema: 1;
  cohort: string;
  /** Conversations still to be had, and those that earlier runs finished. */
  conversations: number;
  finished: number;
  sides: SidePlan[];
  warnings: string[];
}

export interface Progress {
  saved: Saved;
  added: Transcript[];
  failures: { id: string; reason: string; refusal?: PromptRefusal }[];
}

export interface PairSummary {
  name: string;
  /** Where the conversations are: the pair's file or, while a restart is unfinished, its draft. */
  file: string;
  patient: string;
  chatbot: string;
  /** In the file, of which `resumed` were there before this run. */
  conversations: number;
  resumed: number;
  failed: number;
  /** By the sentinel. */
  endedEarly: number;
  patientTurns: number;
  /** Of the conversations in the file. */
  tokens: Transcript["tokens"];
}

export function summaryOf({ name, patient, chatbot }: Pair, { saved, added, failures }: Progress): PairSummary {
  const all = [...saved.transcripts, ...added];
  return {
    name,
    file: saved.path,
    patient: patient.name,
    chatbot: chatbot.name,
    conversations: all.length,
    resumed: saved.transcripts.length,
    failed: failures.length,
    endedEarly: all.filter(({ ended }) => ended === "sentinel").length,
    patientTurns: all.reduce((total, { messages }) => total + turnsIn(messages), 0),
    tokens: {
      patient: sumOfTokens(all.map(({ tokens }) => tokens.patient)),
      chatbot: sumOfTokens(all.map(({ tokens }) => tokens.chatbot)),
    },
  };
}

export function warningsFor(study: Study, progress: ReadonlyMap<Pair, Progress>): string[] {
  const { cohort, rules } = study;
  const lastDue = new Map(cohort.vignettes.map(({ profile, schedule }) => [profile, schedule.at(-1)?.turn ?? 0]));
  const beyond = [...lastDue.values()].filter((turn) => turn > rules.turns).sort((a, b) => b - a);
  const ofPairs = [...progress].flatMap(([pair, { saved, added, failures }]) => {
    const { servers } = setupOf(pair, study);
    const leftEarly = [...saved.transcripts, ...added].filter(
      ({ ended, profile, messages }) => ended === "sentinel" && turnsIn(messages) < (lastDue.get(profile) ?? 0),
    );
    const reasons = failures.map(({ reason }) => reason);
    return [
      failures.length > 0 &&
        `${pair.name}: left out ${counted(failures.length, "failed conversation")}: ${tallied(reasons)}.`,
      failures.length > 0 &&
        saved.isOutdated === true &&
        `${pair.path} still holds the old transcripts, and is replaced once no conversation fails. ` +
          "To go on with the new ones as they are, move it away and run the command again.",
      leftEarly.length > 0 &&
        `${pair.name}: in ${counted(leftEarly.length, "conversation")} the patient left before its last disclosure.`,
      saved.transcripts.some(({ setup }) => setup.servers !== servers) &&
        `${pair.name}: earlier conversations came from another address. If its model differs, delete ${saved.path}.`,
    ];
  });
  const filtered = [...progress].flatMap(([{ name }, { failures }]) =>
    failures.filter(({ refusal }) => refusal === "filter").map(({ id }) => `${name}/${id}`),
  );
  return [
    beyond.length > 0 &&
      `Turn ${rules.turns} is the last, which cuts short the schedule of ${counted(beyond.length, "vignette")}. ` +
        `Set "turns" to ${beyond[0]} or more.`,
    ...ofPairs,
    ...filterWarnings(filtered.sort()),
  ].filter((warning) => warning !== false);
}

/** What one configuration would be asked, if no conversation ended early. */
export interface SidePlan {
  name: string;
  role: Side["role"];
  /** The model and its host, or the command. */
  target: string;
  calls: number;
  /** A rough figure, which takes every message to be 80 tokens long. */
  inputTokens: number;
}

const ASSUMED_MESSAGE_TOKENS = 80;

export function planSides(tasks: readonly Task[], { pairs, rules }: Study): SidePlan[] {
  const sides = new Set([...pairs.map(({ patient }) => patient), ...pairs.map(({ chatbot }) => chatbot)]);
  const opening = rules.opens === "patient" ? 0 : 1;
  return [...sides].map((side) => {
    const isPatient = side.role === "patient";
    const target = side.command?.join(" ") ?? `${side.model} at ${baseUrlOf(endpointOf(side)).host}`;
    const plan = { name: side.name, role: side.role, target, calls: 0, inputTokens: 0 };
    for (const { vignette } of tasks.filter(({ pair }) => pair.patient === side || pair.chatbot === side)) {
      for (let turn = isPatient ? 1 : 1 - opening; turn <= rules.turns; turn++) {
        const instructions = instructionsFor(side, turn, rules, isPatient ? briefingAt(turn, vignette) : undefined);
        const earlier = opening + 2 * turn - (isPatient ? 2 : 1);
        plan.calls++;
        plan.inputTokens += estimateTokens(instructions ?? "") + earlier * ASSUMED_MESSAGE_TOKENS;
      }
    }
    return plan;
  });
}
