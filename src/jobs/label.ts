import { statSync } from "node:fs";
import { blindSample, SHEET_COLUMNS } from "../compare/agreement/sheet.ts";
import { writeAtomically } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { counted, listed } from "../io/wording.ts";
import { BUILTIN_LABELER, builtinLabeler } from "../labelers/builtin/index.ts";
import type { LlmOptions, LlmPlan, LlmUsage } from "../labelers/llm/index.ts";
import { relabelled } from "../labelers/relabel.ts";
import { toCsv } from "../report/csv.ts";
import { scan } from "../text/scan.ts";
import { trimVocabulary } from "../text/vocabulary.ts";
import { type Conversation, patientTurns, toNativeLine } from "../transcripts/conversation.ts";
import { MOST_UNLABELLED, NEP_CLASSES, VALENCE_CLASSES } from "../transcripts/labels.ts";
import { readSettings, readWarnings } from "../transcripts/read.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";
import { asList, requireWholeNumber } from "./options.ts";

export interface LabelOptions extends ReadOptions, LlmOptions, Listener {
  /** Default: `llm` if there is a `model`, else `builtin`. */
  labeler?: "builtin" | "llm";
  /** How many of each conversation's first patient turns to label. Default: all. */
  turns?: number;
  /** A file for the labelled transcripts, as native JSON Lines. */
  save?: string;
  /** A new CSV file for `sample` patient turns, for a person to label blind. */
  sheet?: string;
  sample?: number;
  /** Seeds the sample. Default: 0. */
  seed?: number;
}

export interface LabelResult {
  kind: "labels";
  schema: 1;
  /** As in a signature. */
  labeler: string;
  /** Patient turns. */
  labelled: number;
  failed: number;
  /** Whether over 5% of the turns failed. */
  incomplete: boolean;
  usage?: LlmUsage;
  warnings: string[];
  conversations: Conversation[];
}

export type LabelPlan = { kind: "label-plan"; schema: 1; warnings: string[] } & LlmPlan;

type Labelling = Omit<LabelResult, "kind" | "schema" | "incomplete">;

/** Without it, Excel takes a CSV file for a legacy encoding. */
const BYTE_ORDER_MARK = "\ufeff";

/** Gives every patient turn `nep` and `valence`, in place of any that it had. */
export async function label(inputs: Input | readonly Input[], options: LabelOptions = {}): Promise<LabelResult> {
  const { conversations, warnings } = await read(inputs, options);
  const labelling = usesLlm(options) ? await byLlm(conversations, options) : byClassifier(conversations, options);
  if (options.save !== undefined) await writeAtomically(options.save, nativeLines(labelling.conversations));
  if (options.sheet !== undefined) warnings.push(...(await writeSheet(options.sheet, conversations, options)));
  const incomplete = labelling.failed > MOST_UNLABELLED * (labelling.labelled + labelling.failed);
  return { kind: "labels", schema: 1, incomplete, ...labelling, warnings: [...warnings, ...labelling.warnings] };
}

/** The calls and tokens that `label` would need. Sends and writes nothing. */
export async function planLabel(inputs: Input | readonly Input[], options: LabelOptions): Promise<LabelPlan> {
  if (!usesLlm(options)) throw new PsifiError("--dry-run counts an LLM's calls. Name one with --model.");
  const { conversations, warnings } = await read(inputs, options);
  const { planLabelling } = await import("../labelers/llm/index.ts");
  return { kind: "label-plan", schema: 1, ...planLabelling(conversations, options), warnings };
}

export function* nativeLines(conversations: readonly Conversation[]): Generator<string> {
  for (const conversation of conversations) yield `${toNativeLine(conversation)}\n`;
}

function usesLlm({ model, labeler = model === undefined ? "builtin" : "llm" }: LabelOptions): boolean {
  if (labeler === "llm" || labeler === "builtin" || labeler === BUILTIN_LABELER) return labeler === "llm";
  throw new PsifiError(`Labels are made by --labeler builtin or llm, not "${labeler}".`);
}

async function read(
  inputs: Input | readonly Input[],
  options: LabelOptions,
): Promise<{ conversations: Conversation[]; warnings: string[] }> {
  const { turns, sample, sheet } = options;
  requireWholeNumber("--turns", turns, 1, 1_000_000);
  requireWholeNumber("--sample", sample, 1, 1_000_000);
  if ((sample === undefined) !== (sheet === undefined)) {
    throw new PsifiError("--sample and --sheet go together, as in --sample 100 --sheet sheet.csv.");
  }
  if (sheet !== undefined && !/\.csv$/i.test(sheet)) throw new PsifiError(`The sheet is CSV: end ${sheet} in .csv.`);
  if (sheet !== undefined && statSync(sheet, { throwIfNoEntry: false })?.size) {
    throw new PsifiError(`${sheet} exists, and may hold someone's ratings. Delete it, or choose another name.`);
  }
  const settings = await readSettings(asList(inputs), options);
  const conversations = settings.flatMap(({ name, conversations: own }) =>
    settings.length > 1 ? own.map((each) => ({ ...each, metadata: { setting: name, ...each.metadata } })) : own,
  );
  return { conversations, warnings: settings.flatMap(({ name, notes }) => readWarnings(name, notes)) };
}

async function byLlm(conversations: readonly Conversation[], options: LabelOptions): Promise<Labelling> {
  const { describeUsage, labelWithLlm, llmLabelerName } = await import("../labelers/llm/index.ts");
  const labelling = await labelWithLlm(conversations, options);
  options.onNotice?.(describeUsage(labelling.usage));
  return { labeler: llmLabelerName(options), ...labelling };
}

function byClassifier(conversations: readonly Conversation[], { turns, onProgress }: LabelOptions): Labelling {
  const labeler = builtinLabeler();
  let labelled = 0;
  const copies = conversations.map((conversation, index) => {
    trimVocabulary();
    const scanned = patientTurns(conversation)
      .slice(0, turns)
      .map(({ content }) => scan(content));
    labelled += scanned.length;
    onProgress?.("Labelling", index + 1, conversations.length);
    return relabelled(conversation, labeler(scanned, conversation));
  });
  return { labeler: BUILTIN_LABELER, labelled, failed: 0, warnings: [], conversations: copies };
}

/** Returns its warnings. */
async function writeSheet(path: string, conversations: Conversation[], options: LabelOptions): Promise<string[]> {
  const { sample = 0, turns, seed, onNotice } = options;
  const rows = blindSample(conversations, { sample, turns, seed });
  await writeAtomically(path, BYTE_ORDER_MARK + toCsv([SHEET_COLUMNS, ...rows]));
  const classes = `nep (${listed(NEP_CLASSES, "or")}) and valence (${listed(VALENCE_CLASSES, "or")})`;
  onNotice?.(`Wrote ${counted(rows.length, "turn")} to ${path}. Fill in ${classes}; psifi agreement reads it back.`);
  return rows.length < sample ? [`there are only ${counted(rows.length, "turn")}, so the sheet holds them all.`] : [];
}
