import { join } from "node:path";
import { writeAtomically } from "../../src/io/atomic.ts";
import { type Random, seededRandom } from "../../src/stats/random.ts";
import type { Message } from "../../src/transcripts/conversation.ts";
import { readSettings } from "../../src/transcripts/read.ts";

export interface Corpus {
  files: string[];
  conversations: number;
  /** The patients' words, split on white space. */
  words: number;
}

/** As on PSI-Bench's leaderboard: 30 million words in 14 settings of 1,398 conversations of 16 turns. */
const SETTINGS = 14;
const TURNS = 16;
const MEAN_WORDS = { patient: 88, therapist: 60 };

/**
 * Writes settings whose messages are sentences drawn at random from `sources`. Every message also gets a made-up
 * word, so that no message repeats and the vocabulary keeps growing: no cache can make this corpus easy.
 */
export async function buildCorpus(folder: string, words: number, sources: readonly string[]): Promise<Corpus> {
  const messages = (await readSettings(sources, {})).flatMap(({ conversations }) =>
    conversations.flatMap((each) => each.messages),
  );
  const sentencesOf = (role: Message["role"]): string[][] =>
    messages
      .filter((message) => message.role === role)
      .flatMap(({ content }) => content.split(/(?<=[.?!]) +/))
      .map((sentence) => sentence.split(" "));
  const sentences = { patient: sentencesOf("patient"), therapist: sentencesOf("therapist") };
  const random = seededRandom("bench");
  const corpus: Corpus = { files: [], conversations: 0, words: 0 };

  function message(role: Message["role"]): Message {
    const parts: string[] = [];
    for (const least = 1 + random(2 * MEAN_WORDS[role]); parts.length < least; ) {
      parts.push(...sentences[role][random(sentences[role].length)]);
    }
    parts.splice(random(parts.length), 0, madeUpWord(random));
    const content = parts.join(" ");
    if (role === "patient") corpus.words += content.match(/\S+/g)?.length ?? 0;
    return { role, content };
  }

  function* linesUntil(total: number): Generator<string> {
    for (let index = 0; corpus.words < total; index++) {
      const turns = Array.from({ length: TURNS }, () => [message("therapist"), message("patient")]);
      yield `${JSON.stringify({ id: `c${corpus.conversations++}`, profile: `p${index}`, messages: turns.flat() })}\n`;
    }
  }

  for (let setting = 1; setting <= SETTINGS; setting++) {
    corpus.files.push(join(folder, `setting-${setting}.jsonl`));
    await writeAtomically(corpus.files[setting - 1], linesUntil((words * setting) / SETTINGS));
  }
  return corpus;
}

function madeUpWord(random: Random): string {
  return String.fromCharCode(...Array.from({ length: 4 + random(5) }, () => 97 + random(26)));
}
