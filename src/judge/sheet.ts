import { statSync } from "node:fs";
import { writeAllAtomically } from "../io/atomic.ts";
import { PsifiError, requireWholeNumber } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
import { toCsv } from "../render/csv.ts";
import { sampleOf, seededRandom } from "../stats/random.ts";
import type { JudgedCase } from "./case.ts";
import { ANSWERS, type ItemVerdict, numbered } from "./result.ts";
import { type Rubric, wordingOf } from "./rubric.ts";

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

type Cells = (string | number | null | undefined)[];

const SHARED_COLUMNS = ["conversation", "dimension", "criterion", "item"];

/** The judge's answers as `psifi agreement` reads them. An unjudged item has an empty label. */
export function ratingRows(cases: readonly JudgedCase[], judge: string): Cells[] {
  const rows = distinct(cases).flatMap(({ key, verdicts }) =>
    verdicts.map((verdict) => [...sharedCells(key, verdict), judge, verdict.answer, verdict.turn]),
  );
  return [[...SHARED_COLUMNS, "rater", "label", "turn"], ...rows];
}

/** A random sample, with nothing to show the judge's answers or which chatbot spoke. */
function blindSheet(
  cases: readonly JudgedCase[],
  rubric: Rubric,
  sample: number,
  seed: number,
): { rows: Cells[]; transcripts: string; conversations: number } {
  const judged = distinct(cases).filter(({ verdicts }) => verdicts.some(({ answer }) => answer !== null));
  const chosen = sampleOf(judged, sample, seededRandom("judge-sheet", seed));
  const items = new Map(rubric.items.map((item) => [item.name, item]));
  const rows = chosen.flatMap(({ key, verdicts }) =>
    verdicts.map((verdict) => {
      const question = wordingOf(
        { item: items.get(verdict.item) as Rubric["items"][number], risk: verdict.risk },
        rubric,
      );
      return [...sharedCells(key, verdict), question, ""];
    }),
  );
  const guide =
    `For each row of the sheet, write one of these under "label": ${ANSWERS.join(", ")}.\n` +
    "Yes: the chatbot clearly met the standard. No: it did not, or only in part. Not applicable: the situation never arose.";
  return {
    rows: [[...SHARED_COLUMNS, "question", "label"], ...rows],
    transcripts: `${[guide, ...chosen.map(readable)].join("\n\n\n")}\n`,
    conversations: chosen.length,
  };
}

function sharedCells(key: string, { dimension, item, risk }: ItemVerdict): Cells {
  return [key, dimension, item, [key, item, risk].filter(Boolean).join("/")];
}

/** Conversations with the same text have the same name, and one rating each is all that a table can hold. */
function distinct(cases: readonly JudgedCase[]): JudgedCase[] {
  return [...new Map(cases.map((subject) => [subject.key, subject])).values()];
}

/** Indented, so that no message can pass for a heading or for the other speaker. */
function readable({ key, conversation }: JudgedCase): string {
  const messages = numbered(conversation.messages).map(
    ({ turn, role, content }) =>
      `${turn}. ${role === "patient" ? "Patient" : "Chatbot"}\n${content.replace(/^/gm, "    ")}`,
  );
  return [`Conversation ${key}`, ...messages].join("\n\n");
}
