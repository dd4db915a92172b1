/** Builds the table that tells English from shuffled words: `PSIFI_DATA=... npx tsx scripts/build-word-order.ts`. */
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { letterHash } from "../src/instruments/habits/word-hashes.ts";
import {
  SENTENCE_EDGE,
  UNKNOWN_WORD,
  WORD_CLASSES,
  WORD_ORDER_FILE,
  type WordOrderTable,
} from "../src/instruments/habits/word-order.ts";
import { largest } from "../src/io/grouping.ts";
import { shippedPath } from "../src/io/installation.ts";
import { type ScannedText, scan } from "../src/text/scan.ts";
import { spellingsOf } from "../src/text/vocabulary.ts";
import { trainingMessages } from "./validate/integrity-data.ts";

const KNOWN_WORDS = 8000;
/** The most frequent words have a class each. The rest share those that are left. */
const OWN_CLASSES = 160;
const FIRST_SHARED = 2 + OWN_CLASSES;
const ROUNDS = 8;
/** No one pair, such as a slip of the tongue, may outweigh a whole sentence. */
const MOST_EVIDENCE = 2.5;
/** How many times likelier a word must be as the place of a cut than as the end of a sentence. */
const CUT_ODDS = 70;
/** Letters are a fragment when they start a longer word this many times as often as they are a word. */
const FRAGMENT_ODDS = 50;

const sources = [...trainingMessages().values()].map((messages) => messages.map(({ content }) => scan(content)));

/** The most frequent first, with every source weighing the same. */
function knownWords(): number[] {
  const shares = new Map<number, number>();
  for (const texts of sources) {
    const hashes = texts.flatMap((text) => spellingsOf(text).map(letterHash));
    for (const hash of hashes) shares.set(hash, (shares.get(hash) ?? 0) + 1 / hashes.length);
  }
  shares.delete(0);
  return [...shares]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, KNOWN_WORDS)
    .map(([hash]) => hash);
}

const words = knownWords();
/** A token is a known word's rank after the two special classes, which stand for themselves. */
const tokenOf = new Map(words.map((hash, rank) => [hash, rank + 2]));
const tokens = sources.flat().flatMap((text) =>
  text.sentences.flatMap(({ end }, index) => [
    ...spellingsOf(text)
      .slice(text.sentences[index - 1]?.end ?? 0, end)
      .map((spelling) => tokenOf.get(letterHash(spelling)) ?? UNKNOWN_WORD),
    SENTENCE_EDGE,
  ]),
);

function pairEvidence(classes: readonly number[]): number[] {
  const pairs = new Float64Array(WORD_CLASSES ** 2);
  const singles = new Float64Array(WORD_CLASSES);
  for (let index = 1; index < tokens.length; index++) {
    pairs[classes[tokens[index - 1]] * WORD_CLASSES + classes[tokens[index]]]++;
    singles[classes[tokens[index]]]++;
  }
  return Array.from(pairs, (count, cell) => {
    const [first, second] = [Math.floor(cell / WORD_CLASSES), cell % WORD_CLASSES];
    if (first === UNKNOWN_WORD || second === UNKNOWN_WORD) return 0;
    return Math.log((count + 0.5) / ((singles[first] * singles[second]) / tokens.length + 0.5));
  });
}

/** Moves each word to the shared class that best predicts its neighbours, much as Kneser and Ney's (1993) exchange does. */
function regrouped(classes: readonly number[]): number[] {
  const evidence = pairEvidence(classes);
  const shared = Array.from({ length: WORD_CLASSES - FIRST_SHARED }, (_, index) => FIRST_SHARED + index);
  const fits = classes.map(() => new Float64Array(WORD_CLASSES));
  for (let index = 1; index < tokens.length - 1; index++) {
    if (tokens[index] < FIRST_SHARED) continue;
    const [fit, before, after] = [fits[tokens[index]], classes[tokens[index - 1]], classes[tokens[index + 1]]];
    for (const own of shared) fit[own] += evidence[before * WORD_CLASSES + own] + evidence[own * WORD_CLASSES + after];
  }
  return classes.map((own, token) => (token < FIRST_SHARED ? own : largest(shared, (each) => fits[token][each])));
}

function unlikelyEnds(texts: readonly ScannedText[]): number[] {
  const uses = new Map<string, { asStart: number; asWord: number; asEnd: number }>();
  const add = (letters: string, use: "asStart" | "asWord" | "asEnd"): void => {
    const counts = uses.get(letters) ?? { asStart: 0, asWord: 0, asEnd: 0 };
    counts[use]++;
    uses.set(letters, counts);
  };
  for (const scanned of texts) {
    const { text, words, sentences } = scanned;
    const letters = spellingsOf(scanned).map((spelling) => spelling.replace(/[^a-z]/g, ""));
    for (const word of letters) {
      for (let length = 1; length <= word.length; length++)
        add(word.slice(0, length), length < word.length ? "asStart" : "asWord");
    }
    const isInterrupted = /(?:[-—,]|\.\.)$/.test(text);
    for (const { end } of sentences) if (end < words.length || !isInterrupted) add(letters[end - 1], "asEnd");
  }
  return [...uses]
    .filter(
      ([, { asStart, asWord, asEnd }]) =>
        asWord + (asStart > FRAGMENT_ODDS * asWord ? asStart : 0) >= CUT_ODDS * (asEnd + 2),
    )
    .map(([letters]) => letterHash(letters))
    .sort((a, b) => a - b);
}

let classes = Array.from({ length: words.length + 2 }, (_, token) =>
  token < FIRST_SHARED ? token : FIRST_SHARED + (token % (WORD_CLASSES - FIRST_SHARED)),
);
for (let round = 0; round < ROUNDS; round++) classes = regrouped(classes);

const table: WordOrderTable = {
  words,
  classes: classes.slice(2),
  pairs: pairEvidence(classes).map((each) => Math.round(10 * Math.max(-MOST_EVIDENCE, Math.min(MOST_EVIDENCE, each)))),
  unlikelyEnds: unlikelyEnds(sources.flat()),
};
writeFileSync(shippedPath(WORD_ORDER_FILE), gzipSync(JSON.stringify(table), { level: 9 }));
console.log(`${tokens.length} tokens, ${words.length} known words, ${table.unlikelyEnds.length} unlikely ends`);
