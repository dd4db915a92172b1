import { statSync } from "node:fs";
import { flagFor } from "../compare/obstacles.ts";
import { shippedBaseline } from "../corpus/baselines.ts";
import { isFingerprint, saveFingerprint } from "../fingerprint/file.ts";
import { mergeFingerprints } from "../fingerprint/merge.ts";
import type { Fingerprint, Population } from "../fingerprint/population.ts";
import { PsifiError } from "../io/errors.ts";
import type { ScoreOptions } from "./options.ts";

/** What a snapshot records in place of a baseline that does not ship with psifi. */
const OWN_BASELINE = "own";

export function baselineToRecord(name: string): string {
  return shippedBaseline(name)?.version ?? OWN_BASELINE;
}

/** Asks for what a snapshot was made with and cannot supply. */
export function requireNamed({ signature, baseline }: Fingerprint, options: ScoreOptions): void {
  if (signature.labeler.startsWith("llm:") && options.labeler === undefined) {
    const flags = flagFor("labeler", signature.labeler);
    throw new PsifiError(`The snapshot was labelled by an LLM, which is never called unasked. Pass ${flags}.`);
  }
  if (baseline === OWN_BASELINE && options.baseline === undefined) {
    throw new PsifiError("The snapshot was saved for a baseline of your own. Name it with --baseline PATH.");
  }
}

/** Transcripts are JSON Lines too, and a slip of the shell must not cost anyone theirs. */
export async function requireReplaceable(path: string): Promise<void> {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing || (existing.isFile() ? existing.size === 0 : !existing.isDirectory())) return;
  if (!(await isFingerprint(path))) {
    throw new PsifiError(`${path} exists and is not a fingerprint, so it will not be replaced. Choose another file.`);
  }
}

/** Saves `run` in a snapshot beside the `others` that it already holds, which must have been measured alike. */
export function updateSnapshot(
  path: string,
  run: Population,
  others: readonly Population[],
  baselineVersion: string,
): Promise<void> {
  const baseline = baselineToRecord(baselineVersion);
  const parts = [run, ...others].map((setting) => ({
    origin: `"${setting.name}"`,
    fingerprint: { signature: setting.signature, baseline, settings: [setting] },
  }));
  return saveFingerprint(path, mergeFingerprints(parts));
}
