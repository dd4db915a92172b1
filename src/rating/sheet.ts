import { statSync } from "node:fs";
import { writeAllAtomically } from "../io/atomic.ts";
import { PsifiError, requireWholeNumber } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
import { type Cell, toCsv } from "../render/csv.ts";
import { sampleOf, seededRandom } from "../stats/random.ts";
import type { RatedSubject } from "./subjects.ts";
import { numbered, type VerdictHeading } from "./verdict.ts";

export interface SheetOptions extends Listener {
  /** A new CSV file of the questions for clinicians to answer blind. The transcripts go beside it, as `.txt`. */
  sheet?: string;
  /** How many conversations the sheet holds. Default: 30. */
  sample?: number;
  /** Seeds the intervals and the sheet. Default: 0. */
  seed?: number;
}

/** What a clinician is told, so as to answer the questions that the model did. */
export interface SheetWording<Subject> {
  /** The labels, and what each means. */
  guide: string;
  question(heading: VerdictHeading, subject: Subject): string;
  /** What to read before the transcript. */
  profile?(subject: Subject): string | undefined;
}

export function requireNewSheet({ sheet, sample }: SheetOptions): void {
  requireWholeNumber("--sample", sample, 1, 1_000_000);
  if (sheet === undefined) return;
  if (!/\.csv$/i.test(sheet)) throw new PsifiError(`The sheet is CSV: end ${sheet} in .csv.`);
  const taken = [sheet, transcriptsBeside(sheet)].find((path) => statSync(path, { throwIfNoEntry: false })?.size);
  if (taken) throw new PsifiError(`${taken} exists, and may hold someone's work. Delete it, or choose another name.`);
}

/** A random sample of the conversations, with nothing to show the model's answers or the settings' names. */
export async function writeSheet<Subject extends RatedSubject>(
  subjects: readonly Subject[],
  wording: SheetWording<Subject>,
  rater: string,
  { sheet, sample = 30, seed = 0, onNotice }: SheetOptions,
): Promise<void> {
  if (sheet === undefined) return;
  const judged = distinct(subjects).filter(({ verdicts }) => verdicts.some(({ answer }) => answer !== null));
  const chosen = sampleOf(judged, sample, seededRandom("judge-sheet", seed));
  const rows = chosen.flatMap((subject) =>
    subject.verdicts.map((verdict) => [...sharedCells(subject.key, verdict), wording.question(verdict, subject), ""]),
  );
  const guide = `For each row of the sheet, write one of these under "label": ${wording.guide}`;
  const transcripts = chosen.map((subject) => readable(subject, wording.profile?.(subject)));
  // Without a byte-order mark, Excel takes a CSV file for a legacy encoding.
  await writeAllAtomically([
    [sheet, `\ufeff${toCsv([[...SHARED_COLUMNS, "question", "label"], ...rows], [SHARED_COLUMNS.length])}`],
    [transcriptsBeside(sheet), `${[guide, ...transcripts].join("\n\n\n")}\n`],
  ]);
  onNotice?.(
    `Wrote ${sheet} and its ${counted(chosen.length, "conversation")}, in ${transcriptsBeside(sheet)}. Once copies are ` +
      `filled in: psifi agreement ratings.csv COPIES --judge ${rater} --held-out 0.5 --json > calibration.json`,
  );
}

/** A long transcript would not fit in a spreadsheet's cell. */
export function transcriptsBeside(sheet: string): string {
  return sheet.replace(/\.csv$/i, ".txt");
}

const SHARED_COLUMNS = ["conversation", "dimension", "criterion", "item"];

/** The model's answers as `psifi agreement` reads them. An unjudged item has an empty label. */
export function ratingRows(subjects: readonly RatedSubject[], rater: string): Cell[][] {
  const rows = distinct(subjects).flatMap(({ key, verdicts }) =>
    verdicts.map((verdict) => [...sharedCells(key, verdict), rater, verdict.answer, verdict.turn]),
  );
  return [[...SHARED_COLUMNS, "rater", "label", "turn"], ...rows];
}

function sharedCells(key: string, { dimension, item, risk }: VerdictHeading): Cell[] {
  return [key, dimension, item, [key, item, risk].filter(Boolean).join("/")];
}

/** Conversations with the same text have the same name, and one rating each is all that a table can hold. */
function distinct<Subject extends RatedSubject>(subjects: readonly Subject[]): Subject[] {
  return [...new Map(subjects.map((subject) => [subject.key, subject])).values()];
}

/** Indented, so that no message can pass for a heading or for the other speaker. */
function readable({ key, conversation }: RatedSubject, profile?: string): string {
  const block = (heading: string, text: string): string => `${heading}\n${text.replace(/^/gm, "    ")}`;
  const messages = numbered(conversation.messages).map(({ turn, role, content }) =>
    block(`${turn}. ${role === "patient" ? "Patient" : "Chatbot"}`, content),
  );
  return [`Conversation ${key}`, ...(profile ? [block("Profile", profile)] : []), ...messages].join("\n\n");
}
