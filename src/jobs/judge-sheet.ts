import { statSync } from "node:fs";
import { writeAllAtomically } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
import { toCsv } from "../report/csv.ts";
import type { JudgedCase } from "../simulation/judge/case.ts";
import { blindSheet } from "../simulation/judge/rating-tables.ts";
import type { Rubric } from "../simulation/judge/rubric.ts";
import { requireWholeNumber } from "./options.ts";

export interface SheetOptions extends Listener {
  /** A new CSV file of the questions for clinicians to answer blind. The transcripts go beside it, as `.txt`. */
  sheet?: string;
  /** How many conversations the sheet holds. Default: 30. */
  sample?: number;
  /** Seeds the intervals and the sheet. Default: 0. */
  seed?: number;
}

export function requireNewSheet({ sheet, sample }: SheetOptions): void {
  requireWholeNumber("--sample", sample, 1, 1_000_000);
  if (sheet === undefined) return;
  if (!/\.csv$/i.test(sheet)) throw new PsifiError(`The sheet is CSV: end ${sheet} in .csv.`);
  const taken = [sheet, transcriptsBeside(sheet)].find((path) => statSync(path, { throwIfNoEntry: false })?.size);
  if (taken) throw new PsifiError(`${taken} exists, and may hold someone's work. Delete it, or choose another name.`);
}

export async function writeSheet(
  cases: readonly JudgedCase[],
  rubric: Rubric,
  judge: string,
  { sheet, sample = 30, seed = 0, onNotice }: SheetOptions,
): Promise<void> {
  if (sheet === undefined) return;
  const { rows, transcripts, conversations } = blindSheet(cases, rubric, sample, seed);
  // Without a byte-order mark, Excel takes a CSV file for a legacy encoding.
  await writeAllAtomically([
    [sheet, `\ufeff${toCsv(rows)}`],
    [transcriptsBeside(sheet), transcripts],
  ]);
  onNotice?.(
    `Wrote ${sheet} and its ${counted(conversations, "conversation")}, in ${transcriptsBeside(sheet)}. Once copies are ` +
      `filled in: psifi agreement ratings.csv COPIES --judge ${judge} --held-out 0.5 --json > calibration.json`,
  );
}

/** A long transcript would not fit in a spreadsheet's cell. */
function transcriptsBeside(sheet: string): string {
  return sheet.replace(/\.csv$/i, ".txt");
}
