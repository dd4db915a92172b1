import { type ScannedText, scan } from "../../text/scan.ts";
import { perWord, spellingsOf } from "../../text/vocabulary.ts";
import { type Conversation, patientTurns } from "../../transcripts/conversation.ts";
import type { Example } from "../finding.ts";
import type { TextSpan } from "./places.ts";
import { writtenSpans } from "./places.ts";

export interface ReadTurn extends ScannedText {
  /** The message as written. */
  content: string;
  /** One for each word. */
  hashes: Int32Array;
}

/** What a patient said, ready for counting phrases. */
export interface Reading {
  id: string;
  /** That of a setting's conversation in its fingerprint. */
  hash?: string;
  turns: ReadTurn[];
}

/** However long a message is, the work on it stays bounded. */
const MOST_CHARACTERS = 4000;

const hashesOf = perWord((spelling) => {
  let hash = 0x811c9dc5;
  for (let index = 0; index < spelling.length; index++) hash = Math.imul(hash ^ spelling.charCodeAt(index), 0x01000193);
  return hash >> 2;
});

/** Duplicates are read once: their words must not pass for a phrase that several conversations share. */
export function readDistinct(conversations: readonly (Conversation & { hash?: string })[], turns: number): Reading[] {
  const readings = new Map<string, Reading>();
  for (const conversation of conversations) {
    const read = patientTurns(conversation)
      .slice(0, turns)
      .map((message): ReadTurn => {
        const content = message.content.slice(0, MOST_CHARACTERS);
        const scanned = scan(content);
        const hashes = hashesOf(scanned);
        return { ...scanned, content, hashes: scanned.words.map((word) => hashes[word]) };
      });
    const content = read.map(({ hashes }) => phraseKey(hashes, 0, hashes.length)).join();
    if (!readings.has(content)) readings.set(content, { id: conversation.id, hash: conversation.hash, turns: read });
  }
  return [...readings.values()];
}

/** An example that points at runs of words in a turn, counted from 0. */
export function exampleIn({ id, hash, turns }: Reading, turn: number, runs: readonly TextSpan[]): Example {
  return { conversation: id, hash, turn: turn + 1, spans: writtenSpans(turns[turn].content, turns[turn], runs) };
}

export function cutAt(readings: readonly Reading[], turns: number): Reading[] {
  return readings.map((reading) => ({ ...reading, turns: reading.turns.slice(0, turns) }));
}

export function countWords(readings: readonly Reading[]): number {
  let words = 0;
  for (const { turns } of readings) for (const turn of turns) words += turn.words.length;
  return words;
}

/** 52 bits that stand for the words from `start` up to `end`. Never 0. */
export function phraseKey(hashes: Int32Array, start: number, end: number): number {
  let low = 1;
  let high = 1;
  for (let index = start; index < end; index++) {
    low = Math.imul(low ^ hashes[index], 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + hashes[index], 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}

export function wordsOf(text: ScannedText, start: number, end: number): string {
  return spellingsOf(text, start, end)
    .map((spelling) => spelling.replace(/^i(?='|$)/, "I"))
    .join(" ");
}
