import type { ScannedText } from "../text/scan.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import type { TurnLabels } from "../transcripts/labels.ts";
/** How many of a conversation's turns are kept one by one, and so the most that `--turns` can ask for. */
export const KEPT_TURNS = 40;

export const MARKER_KINDS = ["absolutist", "depressive", "nonfluency"] as const;
export type MarkerKind = (typeof MARKER_KINDS)[number];

/** One value for each of the first `KEPT_TURNS` turns. An array that is absent was not measured. */
export interface TurnArrays extends Record<MarkerKind, number[]> {
  words: number[];
  characters: number[];
  sentences: number[];
  /** The MTLD of the turns so far; null where they have none. */
  mtld: (number | null)[];
  /** Indexes into the label's classes; null where a turn is unlabelled. */
  nep?: (number | null)[];
  valence?: (number | null)[];
  [name: string]: (number | null)[] | undefined;
}

/** A conversation reduced to numbers. */
export interface Measurements {
  /** These three cover the whole conversation, however long. */
  patientTurns: number;
  words: number;
  mtld: number | null;
  turns: TurnArrays;
}

/** How many turns have values, when a conversation is cut at `turns`. */
export function keptTurns(conversation: Measurements, turns: number): number {
  return Math.min(conversation.turns.words.length, turns);
}

/** The words of a turn for ratios: `...` is still a message, so it counts as one. */
export function wordsIn(conversation: Measurements, turn: number): number {
  return Math.max(1, conversation.turns.words[turn]);
}

export function wordsPerSentenceIn(conversation: Measurements, turn: number): number {
  return wordsIn(conversation, turn) / Math.max(1, conversation.turns.sentences[turn]);
}

/** Rounded as it is measured, so that a saved fingerprint is short and scores exactly as its transcripts do. */
export function roundMtld(mtld: number | null): number | null {
  return mtld === null ? null : Math.round(mtld * 1e4) / 1e4;
}

/** A patient's turn as labelers and habits see it. */
export interface PatientTurn {
  /** The message as written, and as scanned. */
  content: string;
  scanned: ScannedText;
  /** The therapist's message just before it. */
  prompt: string | undefined;
  /** The labels that it came with. */
  given: TurnLabels;
  /** The empty replies that were dropped just before it, and for the last turn those after it too. */
  emptyReplies?: number;
}

/** A conversation's first patient turns, one for each of `scanned`. */
export function turnsInContext(
  { messages, emptyReplies = [] }: Conversation,
  scanned: readonly ScannedText[],
): PatientTurn[] {
  const turns: PatientTurn[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role !== "patient" || turns.length === scanned.length) continue;
    const before = messages[index - 1];
    const prompt = before?.role === "therapist" ? before.content : undefined;
    turns.push({ content: message.content, scanned: scanned[turns.length], prompt, given: message });
  }
  const isWhole = turns.length === messages.filter(({ role }) => role === "patient").length;
  for (const place of emptyReplies) {
    // A conversation that ends on a failed call has no later turn to count it in.
    const turn = turns[isWhole ? Math.min(place, turns.length - 1) : place];
    if (turn) turn.emptyReplies = (turn.emptyReplies ?? 0) + 1;
  }
  return turns;
}

/** A conversation as if it had ended `closing` turns sooner, which is sound since no count depends on later turns. */
export function withoutLastTurns<Whole extends Measurements>(whole: Whole, closing: number): Whole {
  const patientTurns = whole.patientTurns - closing;
  // The totals of a conversation that is still longer than its arrays cannot be worked out again.
  if (patientTurns > KEPT_TURNS) return { ...whole, patientTurns };
  const turns = { ...whole.turns };
  for (const name in turns) turns[name] = turns[name]?.slice(0, patientTurns);
  const words = turns.words.reduce((total, count) => total + count, 0);
  return { ...whole, patientTurns, words, mtld: turns.mtld[patientTurns - 1], turns };
}
