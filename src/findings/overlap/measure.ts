import { mean } from "simple-statistics";
import { type Comparison, cutFor } from "../../compare/comparison.ts";
import { contentHash, type Population } from "../../fingerprint/population.ts";
import { PsifiError } from "../../io/errors.ts";
import { seededRandom } from "../../stats/random.ts";
import { frechetDistance } from "../../stats/vectors/frechet.ts";
import { squaredMmd } from "../../stats/vectors/mmd.ts";
import { principalPlane } from "../../stats/vectors/principal-plane.ts";
import { dot, unit, type Vector } from "../../stats/vectors/vector.ts";
import type { Conversation } from "../../transcripts/conversation.ts";
import { type Chunk, chunksByConversation, dealChunks } from "./chunks.ts";
import type { Embedder } from "./embedder.ts";
import type { Overlap, Point, SettingOverlap } from "./result.ts";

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
  return { model: embedder.model, map, settings: overlaps };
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
