import { sum } from "simple-statistics";
import { counted, listed } from "../io/wording.ts";
import { readWarnings } from "../transcripts/read.ts";
import type { Entry, Population } from "./population.ts";

/** English conversation has about 40 of the commonest English words in every 100; other languages have few. */
const LEAST_COMMON_SHARE = 0.12;
const WORDS_TO_JUDGE_LANGUAGE = 20;
/** In a log of calls, a third of the lines are such openings at three turns a conversation, and more at more. */
const LEAST_OPENING_SHARE = 0.2;

/** What about a population's text could make its scores mislead. */
export function populationWarnings({ name, conversations, notes, lost = {} }: Population): string[] {
  const warnings: string[] = [];
  // Reading says this of transcripts, and more exactly.
  if (!notes && Object.keys(lost).length > 0) {
    const causes = listed(Object.entries(lost).map(([cause, count]) => `${cause} (${count})`));
    warnings.push(`its fingerprint lacks ${counted(sum(Object.values(lost)), "conversation")} that failed: ${causes}.`);
  }
  const duplicates = conversations.filter((entry, index) => entry.hash === conversations[index - 1]?.hash);
  if (duplicates.length > 0) {
    warnings.push(
      `${counted(duplicates.length, "conversation is a duplicate", "conversations are duplicates")}${idsOf(duplicates)}: ` +
        "the patient's words are the same as in another. Each copy is scored, so intervals are too narrow.",
    );
  }
  const openings = openingsOfOthers(conversations);
  if (openings.length > 0) {
    warnings.push(
      `${counted(openings.length, "conversation looks", "conversations look")} like the start of a longer one` +
        `${idsOf(openings)}, as in a log with a line for each API call. Early turns are then scored many times: ` +
        "keep only each conversation's last call.",
    );
  }
  const errorsIn = (entry: Entry): number => entry.turns.loggedError?.filter(Boolean).length ?? 0;
  const withErrors = conversations.filter(errorsIn);
  if (withErrors.length > 0) {
    warnings.push(
      `${counted(sum(withErrors.map(errorsIn)), "patient turn looks", "patient turns look")} like logged error text` +
        `${idsOf(withErrors)}. It is scored as speech: run those conversations again, or remove them.`,
    );
  }
  const foreign = conversations.filter(isNotEnglish);
  if (foreign.length > 0) {
    warnings.push(
      `${counted(foreign.length, "conversation is", "conversations are")} mostly not English${idsOf(foreign)}. ` +
        "The shipped lexicons, labeler and baselines are for English only.",
    );
  }
  return [...(notes ? readWarnings(name, notes) : []), ...warnings.map((warning) => `${name}: ${warning}`)];
}

/** Conversations whose turns have the lengths of another's but for its last; none if chance could explain them. */
function openingsOfOthers(conversations: readonly Entry[]): Entry[] {
  const whole = conversations.filter(({ turns, patientTurns }) => turns.characters.length === patientTurns);
  const shape = ({ turns }: Entry, count: number): number => {
    let hash = count;
    for (let turn = 0; turn < count; turn++) {
      hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) ^ turns.characters[turn] ^ (turns.words[turn] << 16);
    }
    return hash;
  };
  const continued = new Set(whole.map((entry) => shape(entry, entry.patientTurns - 1)));
  const openings = whole.filter((entry) => continued.has(shape(entry, entry.patientTurns)));
  // Single turns often match by chance.
  const telling = openings.filter(({ patientTurns }) => patientTurns > 1);
  return telling.length >= LEAST_OPENING_SHARE * whole.length ? openings : [];
}

function isNotEnglish({ turns }: Entry): boolean {
  if (!turns.commonWords) return false;
  // Scripts without spaces have few, long "words".
  const words = Math.max(sum(turns.words), sum(turns.characters) / 8);
  return words >= WORDS_TO_JUDGE_LANGUAGE && sum(turns.commonWords as number[]) < LEAST_COMMON_SHARE * words;
}

function idsOf(entries: readonly Entry[]): string {
  const ids = [...new Set(entries.flatMap((entry) => entry.original?.id ?? []))];
  return ids.length > 0 ? ` (${listed(ids, "and", 3)})` : "";
}
