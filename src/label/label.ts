import { statSync } from "node:fs";
import { asList } from "../fingerprint/plan.ts";
import { relabelled } from "../instruments/labelers/labeler.ts";
import type { LlmOptions, LlmPlan, LlmUsage } from "../instruments/labelers/llm.ts";
import { passageOf, turnPlaces } from "../instruments/labelers/llm-prompt.ts";
import { turnsInContext } from "../instruments/measurements.ts";
import { familyOf, instrumentNamed, LABELERS } from "../instruments/registry.ts";
import { writeAtomically } from "../io/atomic.ts";
import { PsifiError, requireWholeNumber } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { counted, listed } from "../io/wording.ts";
import { toCsv } from "../render/csv.ts";
import { guardOutputs } from "../render/outputs.ts";
import { sampleOf, seededRandom } from "../stats/random.ts";
import { scan } from "../text/scan.ts";
import { trimVocabulary } from "../text/vocabulary.ts";
import { byKey } from "../transcripts/blind.ts";
import { type Conversation, patientTurns, toNativeLine } from "../transcripts/conversation.ts";
import { LABEL_KINDS, LABEL_SET_NAMES, LABEL_SETS, MOST_UNLABELLED } from "../transcripts/labels.ts";
import { readSettings, readWarnings } from "../transcripts/read.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";

export interface LabelOptions extends ReadOptions, LlmOptions, Listener {
  /** Default: `llm` if there is a `model`, else `builtin`. */
  labeler?: "builtin" | `builtin-${number}` | "llm";
  /** How many of each conversation's first patient turns to label. Default: all. */
  turns?: number;
  /** Has an LLM give `emotion` too. A built-in labeler gives every set that it has, and refuses this if it has none. */
  emotion?: boolean;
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

/** Gives every patient turn `nep`, `valence` and, if the labeler has it, `emotion`, in place of any that it had. */
export async function label(inputs: Input | readonly Input[], options: LabelOptions = {}): Promise<LabelResult> {
  await guardOutputs("label", inputs, options);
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
  const { planLabelling } = await import("../instruments/labelers/llm.ts");
  return { kind: "label-plan", schema: 1, ...planLabelling(conversations, options), warnings };
}

export function* nativeLines(conversations: readonly Conversation[]): Generator<string> {
  for (const conversation of conversations) yield `${toNativeLine(conversation)}\n`;
}

function usesLlm({ model, labeler = model === undefined ? "builtin" : "llm" }: LabelOptions): boolean {
  if (labeler === "llm" || familyOf(labeler) === "builtin") return labeler === "llm";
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
  const { describeUsage, labelWithLlm, llmLabelerName } = await import("../instruments/labelers/llm.ts");
  const labelling = await labelWithLlm(conversations, options);
  options.onNotice?.(describeUsage(labelling.usage));
  return { labeler: llmLabelerName(options), ...labelling };
}

function byClassifier(
  conversations: readonly Conversation[],
  { labeler: name = "builtin", turns, emotion, onProgress }: LabelOptions,
): Labelling {
  const labeler = instrumentNamed("labeler", LABELERS, name);
  if (emotion && !labeler.labelSets.includes("emotion")) {
    throw new PsifiError(`${labeler.version} does not label emotion. An LLM can: name one with --model.`);
  }
  let labelled = 0;
  const copies = conversations.map((conversation, index) => {
    trimVocabulary();
    const scanned = patientTurns(conversation)
      .slice(0, turns)
      .map(({ content }) => scan(content));
    labelled += scanned.length;
    onProgress?.("Labelling", index + 1, conversations.length);
    return relabelled(conversation, labeler.label(turnsInContext(conversation, scanned)));
  });
  return { labeler: labeler.version, labelled, failed: 0, warnings: [], conversations: copies };
}

/** Returns its warnings. */
async function writeSheet(path: string, conversations: Conversation[], options: LabelOptions): Promise<string[]> {
  const { sample = 0, turns, seed, onNotice } = options;
  const sets = options.emotion ? LABEL_SET_NAMES : LABEL_KINDS;
  const rows = blindSample(conversations, { sample, turns, seed }).map((row) => [...row, ...sets.map(() => "")]);
  await writeAtomically(path, BYTE_ORDER_MARK + toCsv([[...SHEET_COLUMNS, ...sets], ...rows], PROSE_COLUMNS));
  const classes = listed(sets.map((set) => `${set} (${listed(LABEL_SETS[set], "or", LABEL_SETS[set].length)})`));
  onNotice?.(`Wrote ${counted(rows.length, "turn")} to ${path}. Fill in ${classes}; psifi agreement reads it back.`);
  return rows.length < sample ? [`there are only ${counted(rows.length, "turn")}, so the sheet holds them all.`] : [];
}

const SHEET_COLUMNS = ["conversation", "turn", "context", "patient"];
const PROSE_COLUMNS = ["context", "patient"].map((name) => SHEET_COLUMNS.indexOf(name));

/** Patient turns drawn at random, in random order, with nothing to show their labels, ids or settings. */
function blindSample(
  conversations: readonly Conversation[],
  { sample, turns, seed = 0 }: { sample: number; turns?: number; seed?: number },
): (string | number)[][] {
  const candidates = [...byKey(conversations)]
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .flatMap(([key, conversation]) =>
      turnPlaces(conversation, turns).map((place, index) => ({ key, conversation, place, turn: index + 1 })),
    );
  return sampleOf(candidates, sample, seededRandom("sheet", seed)).map(({ key, conversation, place, turn }) => {
    const before = passageOf(conversation, [place]).slice(0, -1);
    const context = before.map(({ role, content }) => `${role}: ${content}`).join("\n");
    return [key, turn, context, conversation.messages[place].content];
  });
}
