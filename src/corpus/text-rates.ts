import { readFileSync } from "node:fs";
import { PsifiError } from "../io/errors.ts";
import type { Rate } from "../stats/rate.ts";
import { shippedPath } from "./shipped.ts";

/** What a released version measures never changes. */
export const TEXT_RATES_VERSION = "text-rates-1";

/** The rates that need text to measure, by name. Null where the text has nothing to count. */
export type TextRates = Record<string, Rate | null>;

export interface TextRatesFile {
  kind: "text-rates";
  schema: 1;
  /** The rates over the first turn, the first two, and so on. */
  byTurns: TextRates[];
}

export function textRatesPath(baselineVersion: string): string {
  return shippedPath(`corpora/baselines/${baselineVersion}.${TEXT_RATES_VERSION}.json`);
}

export function loadTextRates(baselineVersion: string): TextRatesFile {
  const path = textRatesPath(baselineVersion);
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (cause) {
    throw new PsifiError(`${path}: cannot read the baseline's rates (${(cause as Error).message}). Reinstall psifi.`);
  }
}
