import type { Entry, Population } from "../fingerprint/population.ts";
import { compareText } from "../fingerprint/population.ts";
import { PsifiError } from "../io/errors.ts";
import type { Comparison } from "./comparison.ts";
import type { Slice } from "./result.ts";
import { scoreSetting } from "./score.ts";

const MOST_VALUES = 100;

/** Refuses a `--by` field that no conversation has, before any time is spent on scoring. */
export function requireFields(settings: readonly Population[], fields: readonly string[]): void {
  for (const field of fields) {
    if (settings.some((setting) => setting.conversations.some((entry) => fieldOf(entry, field) !== null))) continue;
    const hint = settings.some((setting) => setting.file)
      ? ` A fingerprint has it only if saved with --by ${field}.`
      : "";
    throw new PsifiError(`--by ${field}: no conversation has that field.${hint}`);
  }
}

export function slicesOf(setting: Population, field: string, comparison: Comparison): Slice[] {
  const values = [...new Set(setting.conversations.map((entry) => fieldOf(entry, field)))];
  if (values.length > MOST_VALUES) {
    throw new PsifiError(
      `--by ${field}: "${setting.name}" has ${values.length} values of it; the most is ${MOST_VALUES}.`,
    );
  }
  return values
    .sort((a, b) => (a === null ? 1 : b === null ? -1 : compareText(a, b)))
    .map((value) => {
      const conversations = setting.conversations.filter((entry) => fieldOf(entry, field) === value);
      const { scores } = scoreSetting({ ...setting, conversations }, comparison);
      return { field, value, conversations: conversations.length, scores };
    });
}

function fieldOf({ metadata }: Entry, field: string): string | null {
  return metadata && Object.hasOwn(metadata, field) ? metadata[field] : null;
}
