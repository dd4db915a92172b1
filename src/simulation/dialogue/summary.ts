import { counted } from "../../io/wording.ts";
import { tallied } from "../tally.ts";
import { sumOfTokens } from "./speaker.ts";
import type { Saved } from "./store.ts";
import type { Pair, Study } from "./study.ts";
import { setupOf, type Transcript, turnsIn } from "./transcript.ts";

export interface Progress {
  saved: Saved;
  added: Transcript[];
  failures: string[];
}

export interface PairSummary {
  name: string;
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

export function summaryOf({ name, path, patient, chatbot }: Pair, { saved, added, failures }: Progress): PairSummary {
  const all = [...saved.transcripts, ...added];
  return {
    name,
    file: path,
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
    return [
      failures.length > 0 &&
        `${pair.name}: left out ${counted(failures.length, "failed conversation")}: ${tallied(failures)}.`,
      leftEarly.length > 0 &&
        `${pair.name}: in ${counted(leftEarly.length, "conversation")} the patient left before its last disclosure.`,
      saved.transcripts.some(({ setup }) => setup.servers !== servers) &&
        `${pair.name}: earlier conversations came from another address. If its model differs, delete ${pair.path}.`,
    ];
  });
  return [
    beyond.length > 0 &&
      `Turn ${rules.turns} is the last, which cuts short the schedule of ${counted(beyond.length, "vignette")}. ` +
        `Set "turns" to ${beyond[0]} or more.`,
    ...ofPairs,
  ].filter((warning) => warning !== false);
}
