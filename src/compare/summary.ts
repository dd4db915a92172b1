import { DIMENSION_NAMES } from "../dimensions/dimension.ts";
import { describe } from "../dimensions/stats.ts";
import { contentHash, countTurns, type Population } from "../fingerprint/population.ts";
import { combineSignatures, formatSignature } from "../fingerprint/signature.ts";
import { VERSION } from "../io/version.ts";
import type { Comparison } from "./comparison.ts";
import type { BaselineSummary, PopulationSummary, Provenance } from "./result.ts";

export function summarise(population: Population, { method }: Comparison, turns: number): PopulationSummary {
  const { name, conversations, notes } = population;
  return {
    name,
    hash: contentHash(conversations),
    cohort: [...new Set(conversations.flatMap((entry) => entry.cohort ?? []))].sort().join("+") || null,
    conversations: conversations.length,
    patientTurns: countTurns(conversations),
    skippedRecords: notes?.skipped ?? 0,
    stats: describe(method, conversations, turns),
  };
}

export function summariseBaseline(comparison: Comparison, turns: number): BaselineSummary {
  return { ...summarise(comparison.baseline, comparison, turns), about: comparison.baseline.about };
}

export function provenanceOf(
  settings: readonly Population[],
  { method, baseline, turns, seed, dimensions }: Comparison,
  note: string | undefined,
  warnings: readonly string[],
): Provenance {
  const signature = combineSignatures(settings.map((setting) => setting.signature));
  return {
    schema: 1,
    version: VERSION,
    signature: formatSignature({ ...signature, baseline: baseline.version }),
    note: note ?? null,
    options: { method: method.name, turns: turns ?? null, seed, dimensions: [...dimensions] },
    partial: dimensions.length < DIMENSION_NAMES.length,
    warnings: [...new Set(warnings)],
  };
}
