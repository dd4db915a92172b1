import { median, standardDeviation } from "simple-statistics";
import { contentHash, countTurns, type Population } from "../fingerprint/population.ts";
import type { Shares } from "../instruments/dimensions/progression.ts";
import { keptTurns, type Measurements, wordsIn, wordsPerSentenceIn } from "../instruments/measurements.ts";
import type { MethodName } from "../instruments/methods/method.ts";
import { dimensionNamesOf, familyOf } from "../instruments/registry.ts";
import { combineSignatures, formatSignature } from "../instruments/signature.ts";
import { type Stats, statsOf } from "../instruments/stats.ts";
import { VERSION } from "../io/installation.ts";
import type { LabelSet } from "../transcripts/labels.ts";
import { LABEL_SET_NAMES } from "../transcripts/labels.ts";
import type { Comparison } from "./comparison.ts";
import type { BaselineSummary, PopulationSummary, Provenance, Range, TurnBand } from "./result.ts";

export function summarise(population: Population, { method }: Comparison, turns: number): PopulationSummary {
  const { name, conversations, notes } = population;
  return {
    name,
    hash: contentHash(conversations),
    cohort: [...new Set(conversations.flatMap((entry) => entry.cohort ?? []))].sort().join("+") || null,
    conversations: conversations.length,
    patientTurns: countTurns(conversations),
    skippedRecords: notes?.skipped ?? 0,
    stats: statsOf(method, conversations, turns),
  };
}

export function summariseBaseline(comparison: Comparison, turns: number): BaselineSummary {
  return { ...summarise(comparison.baseline, comparison, turns), about: comparison.baseline.about };
}

export function provenanceOf(
  settings: readonly Population[],
  { method, panel, turns, seed, dimensions }: Comparison,
  note: string | undefined,
  warnings: readonly string[],
): Provenance {
  const signature = combineSignatures(settings.map((setting) => setting.signature));
  return {
    schema: 1,
    version: VERSION,
    signature: formatSignature({ ...signature, baseline: panel.version }),
    note: note ?? null,
    options: {
      method: familyOf(method.version) as MethodName,
      turns: turns ?? null,
      seed,
      dimensions: [...dimensions],
    },
    partial: dimensions.length < dimensionNamesOf(method).length,
    warnings: [...new Set(warnings)],
  };
}

const Z_90 = 1.645;

/** By the normal approximation: how far a sample of people, of the settings' median size, strays from the human line. */
export function humanBand(people: readonly Measurements[], human: Stats, settings: readonly Stats[]): TurnBand[] {
  return human.byTurn.flatMap((line, index) => {
    const sizes = settings.flatMap((stats) => stats.byTurn[index]?.conversations ?? []);
    if (sizes.length === 0) return [];
    const conversations = Math.round(median(sizes));
    const reaching = people.filter((person) => index < keptTurns(person, Infinity));

    const around = (centre: number, deviation: number, most = Infinity): Range => {
      const margin = (Z_90 * deviation) / Math.sqrt(conversations);
      return { low: Math.max(0, centre - margin), high: Math.min(most, centre + margin) };
    };
    const spreadOf = (measure: typeof wordsIn): number =>
      standardDeviation(reaching.map((person) => measure(person, index)));
    const aroundShares = (shares: Shares): Record<string, Range> | null =>
      shares &&
      Object.fromEntries(
        Object.entries(shares).map(([name, share]) => [name, around(share, Math.sqrt(share * (100 - share)), 100)]),
      );
    return {
      turn: line.turn,
      conversations,
      wordsPerMessage: around(line.wordsPerMessage, spreadOf(wordsIn)),
      wordsPerSentence: around(line.wordsPerSentence, spreadOf(wordsPerSentenceIn)),

      ...(Object.fromEntries(
        LABEL_SET_NAMES.filter((set) => set in line).map((set) => [set, aroundShares(line[set] ?? null)]),
      ) as Pick<TurnBand, LabelSet>),
    };
  });
}
