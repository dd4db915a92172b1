/** Tagging is far slower than scanning, so only a sample of sentences is tagged. */
import { onSecondThread } from "../../io/second-thread.ts";
import { type Random, shuffle } from "../../stats/random.ts";
import { type Reading, wordsOf } from "./reading.ts";
import tagSentences, { type GrammarRuns } from "./tagger.ts";

interface SampledSentence {
  reading: Reading;
  /** From 0. */
  turn: number;
  /** Its words' places in the turn. */
  start: number;
  end: number;
}

export interface TaggedSentence extends SampledSentence {
  runs: GrammarRuns;
}

/** A run of text without a sentence end is read in pieces. */
const MOST_WORDS = 60;

export const tagAside = onSecondThread("findings/text/tagger", tagSentences);

/** Tags random sentences until `words` words are read. */
export function tagSample(readings: readonly Reading[], words: number, random: Random): TaggedSentence[] {
  const sample = sampleSentences(readings, words, random);
  return tagSentences(sample.map(textOf)).map((runs, index) => ({ ...sample[index], runs }));
}

/** The same, on the second thread. */
export async function tagSampleAside(
  readings: readonly Reading[],
  words: number,
  random: Random,
  jobs: number | undefined,
): Promise<TaggedSentence[]> {
  const sample = sampleSentences(readings, words, random);
  return (await tagAside(sample.map(textOf), jobs)).map((runs, index) => ({ ...sample[index], runs }));
}

function textOf({ reading, turn, start, end }: SampledSentence): string {
  return wordsOf(reading.turns[turn], start, end);
}

function sampleSentences(readings: readonly Reading[], words: number, random: Random): SampledSentence[] {
  const spans: SampledSentence[] = [];
  for (const reading of readings) {
    for (const [turn, { sentences }] of reading.turns.entries()) {
      let start = 0;
      for (const sentence of sentences) {
        while (start < sentence.end) {
          const end = Math.min(sentence.end, start + MOST_WORDS);
          spans.push({ reading, turn, start, end });
          start = end;
        }
      }
    }
  }
  const sample: SampledSentence[] = [];
  let read = 0;
  for (const span of shuffle(spans, random, words)) {
    if (read >= words) break;
    read += span.end - span.start;
    sample.push(span);
  }
  return sample;
}
