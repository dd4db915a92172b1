import type { Comparison } from "../compare/comparison.ts";
import type { Embedder } from "../findings/overlap/embedder.ts";
import type { Overlap } from "../findings/overlap/result.ts";
import type { Population } from "../fingerprint/population.ts";
import { PsifiError } from "../io/errors.ts";
import type { Conversation } from "../transcripts/conversation.ts";

export async function overlapOf(
  settings: readonly Population[],
  comparison: Comparison,
  baselineText: readonly Conversation[] | undefined,
  embedder: Embedder,
): Promise<Overlap> {
  const { name, file } = comparison.baseline;
  if (!baselineText) {
    const remedy = file
      ? "Give its transcripts as --baseline, not its fingerprint."
      : `Get it: psifi corpus get ${name}`;
    throw new PsifiError(`Semantic overlap needs the baseline's text. ${remedy}`);
  }
  const { measureOverlap } = await import("../findings/overlap/measure.ts");
  return measureOverlap(settings, comparison, baselineText, embedder);
}
