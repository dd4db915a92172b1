import { mean } from "simple-statistics";
import { hashConversation } from "../fingerprint/build.ts";
import { contentHash, type Population } from "../fingerprint/population.ts";
import { PsifiError } from "../io/errors.ts";
import { compareText } from "../io/grouping.ts";
import type { Embedder } from "../llm/embedder.ts";
import { type Comparison, cutFor } from "../scoring/comparison.ts";
import { type Random, seededRandom, shuffle } from "../stats/random.ts";
import { dot, frechetDistance, principalPlane, squaredMmd, unit, type Vector } from "../stats/vectors.ts";
import type { Conversation } from "../transcripts/conversation.ts";

/** A setting's distance from people, beside the same figure for people against other people. */
export interface Distance {
  value: number;
  human: number;
}

export type Point = [x: number, y: number];

export interface SettingOverlap {
  name: string;
  /** The size of each of the equal samples of 20-word chunks. */
  chunks: number;
  /** Mean nearest-neighbour cosine distance, in each direction. */
  toHuman: Distance;
  fromHuman: Distance;
  mmd: Distance;
  frechet: Distance;
  map: Point[];
}

/** Semantic overlap, which is outside the five scores. */
export interface Overlap {
  model: string;
  /** The people that every setting is held against. */
  baseline: string;
  /** The baseline's chunks on the same two-dimensional map as every setting's. */
  map: Point[];
  settings: (SettingOverlap | { name: string; reason: string })[];
}

const MOST_CHUNKS = 300;
const LEAST_CHUNKS = 20;
const POINTS_ON_MAP = 150;

interface Embedded {
  vector: Vector;
  conversation: string;
}

type Distances = Record<"toHuman" | "fromHuman" | "mmd" | "frechet", number>;

/** Holds each setting against one half of the baseline's conversations, and the other half likewise. */
export async function measureOverlap(
  settings: readonly Population[],
  comparison: Comparison,
  baselineText: readonly Conversation[],
  embedder: Embedder,
): Promise<Overlap> {
  const people = chunksByConversation(baselineText, cutFor(comparison), seededRandom("overlap", comparison.seed));
  const halves = [0, 1].map((half) =>
    dealChunks(
      people.filter((_, index) => index % 2 === half),
      MOST_CHUNKS,
    ),
  );
  if (halves.some((chunks) => chunks.length < LEAST_CHUNKS)) {
    throw new PsifiError(`Semantic overlap needs ${LEAST_CHUNKS} chunks of 20 words in each half of the baseline.`);
  }
  const [reference, otherPeople] = [await embed(halves[0], embedder), await embed(halves[1], embedder)];
  const samples: Embedded[][] = [];
  for (const setting of settings) {
    const chunks = chunksOf(setting, comparison, Math.min(reference.length, otherPeople.length));
    samples.push(chunks.length < LEAST_CHUNKS ? [] : await embed(chunks, embedder));
  }

  const shown = [reference, ...samples].map((sample) => sample.slice(0, POINTS_ON_MAP).map(({ vector }) => vector));
  const plane = principalPlane(shown.flat()).map((point) => point.map((value) => Number(value.toFixed(3))) as Point);
  const [map, ...maps] = shown.map((vectors) => plane.splice(0, vectors.length));

  const humanBySize = new Map<number, Distances>();
  const overlaps = settings.map(({ name, sample }, index): Overlap["settings"][number] => {
    const chunks = samples[index].length;
    if (!sample) return { name, reason: "a fingerprint has no text" };
    if (chunks === 0) return { name, reason: `it has under ${LEAST_CHUNKS} chunks of 20 words` };
    const own = distances(samples[index], reference.slice(0, chunks));
    const human = humanBySize.get(chunks) ?? distances(otherPeople.slice(0, chunks), reference.slice(0, chunks));
    humanBySize.set(chunks, human);
    const paired = (Object.keys(own) as (keyof Distances)[]).map((key) => [
      key,
      { value: own[key], human: human[key] },
    ]);
    return { name, chunks, ...Object.fromEntries(paired), map: maps[index] } as SettingOverlap;
  });
  return { model: embedder.model, baseline: comparison.baseline.name, map, settings: overlaps };
}

function chunksOf(setting: Population, comparison: Comparison, most: number): Chunk[] {
  const random = seededRandom("overlap", comparison.seed, contentHash(setting.conversations));
  const conversations = setting.sample?.random.map((excerpt) => excerpt.conversation) ?? [];
  return dealChunks(chunksByConversation(conversations, cutFor(comparison, setting), random), most);
}

async function embed(chunks: readonly Chunk[], embedder: Embedder): Promise<Embedded[]> {
  const vectors = await embedder.embed(chunks.map((chunk) => chunk.text));
  if (vectors.some((vector) => vector.length === 0 || vector.length !== vectors[0].length)) {
    throw new PsifiError(`${embedder.model} gave vectors that are empty or of unequal length.`);
  }
  return chunks.map(({ conversation }, index) => ({ conversation, vector: unit(vectors[index]) }));
}

function distances(sample: readonly Embedded[], reference: readonly Embedded[]): Distances {
  const [ours, theirs] = [sample, reference].map((side) => side.map(({ vector }) => vector));
  return {
    toHuman: nearestNeighbour(sample, reference),
    fromHuman: nearestNeighbour(reference, sample),
    mmd: squaredMmd(ours, theirs),
    frechet: frechetDistance(ours, theirs),
  };
}

/** The mean cosine distance to the nearest chunk of another conversation. */
function nearestNeighbour(from: readonly Embedded[], to: readonly Embedded[]): number {
  return mean(
    from.map(({ vector, conversation }) => {
      const others = to.filter((other) => other.conversation !== conversation);
      return 1 - Math.max(-1, ...others.map((other) => dot(vector, other.vector)));
    }),
  );
}

export interface Chunk {
  text: string;
  /** The content hash of its conversation. */
  conversation: string;
}

const CHUNK_WORDS = 20;

/** Each conversation's scored turns as whole 20-word chunks; conversations and chunks both in random order. */
function chunksByConversation(conversations: readonly Conversation[], turns: number, random: Random): Chunk[][] {
  const ordered = conversations.map(hashConversation).sort((a, b) => compareText(a.hash, b.hash));
  return shuffle(ordered, random).map(({ normalised, hash }) => {
    const words = normalised.slice(0, turns).flatMap((turn) => turn.text.match(/\S+/g) ?? []);
    const chunks = Array.from({ length: Math.floor(words.length / CHUNK_WORDS) }, (_, index) => ({
      text: words.slice(index * CHUNK_WORDS, (index + 1) * CHUNK_WORDS).join(" "),
      conversation: hash,
    }));
    return shuffle(chunks, random);
  });
}

/** One chunk from each conversation in turn, so that a talkative patient does not stand for all. */
function dealChunks(conversations: readonly Chunk[][], most: number): Chunk[] {
  const dealt: Chunk[] = [];
  for (let round = 0; dealt.length < most && conversations.some((chunks) => round < chunks.length); round++) {
    dealt.push(...conversations.flatMap((chunks) => chunks[round] ?? []));
  }
  return dealt.slice(0, most);
}
