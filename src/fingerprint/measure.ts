import { sum } from "simple-statistics";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import { PsifiError } from "../io/errors.ts";
import { groupedInOrder } from "../io/grouping.ts";
import { shortHash, sumOfHashes } from "../io/hash.ts";
import { meanwhile } from "../io/second-thread.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { addNotes, parseBatch, readBatches, readWarnings } from "../transcripts/read.ts";
import type { LostConversation, ReadNotes, SettingText, Source } from "../transcripts/reading.ts";
import { hashConversation, inShard, type MeasuredPart, measureTexts } from "./build.ts";
import type { MeasureOptions, MeasuringPlan } from "./plan.ts";
import { isLargeInput, Pool } from "./pool.ts";
import { byContent, type Population } from "./population.ts";
import { drawSample, excerptsOf } from "./sample.ts";
import type { BatchReply } from "./worker.ts";

export interface Measured {
  settings: Population[];
  /** Settings that have no conversation, because every one was lost. */
  failed: Population[];
  inputHash: string;
  warnings: string[];
}

/** Enough that no thread waits, and few enough that memory stays flat. */
const BATCHES_AHEAD_PER_THREAD = 3;

/** Reads, measures and labels transcripts. */
export async function measureSources(
  sources: readonly Source[],
  plan: MeasuringPlan,
  options: MeasureOptions,
): Promise<Measured> {
  const collector = new Collector(plan);
  const warnings: string[] = [];
  if (isLlmLabeler(plan.signature.labeler)) {
    warnings.push(...(await collectWithLlm(sources, collector, plan, options)));
  } else await collect(sources, collector, plan, options);
  const all = sources.flatMap((source) => collector.populationsOf(source));
  const [settings, failed] = [true, false].map((isRead) =>
    all.filter(({ name }) => collector.hasRead(name) === isRead),
  );
  return { settings, failed, inputHash: collector.inputHash, warnings: [...collector.warnings, ...warnings] };
}

async function collect(
  sources: readonly Source[],
  collector: Collector,
  plan: MeasuringPlan,
  options: MeasureOptions,
): Promise<void> {
  const totalBytes = sum(sources.map((source) => source.bytes));
  const pool = new Pool(options.jobs, isLargeInput(sources));
  const pending: { source: Source; bytes: number; reply: Promise<BatchReply> }[] = [];
  let doneBytes = 0;

  // Replies are taken in the input's order, so that the first bad record is the one reported on any number of threads.
  async function takeAllBut(count: number): Promise<void> {
    for (const { source, bytes, reply } of pending.splice(0, Math.max(0, pending.length - count))) {
      const answer = await reply;
      if ("refusal" in answer) throw new PsifiError(answer.refusal);
      for (const part of answer.parts) collector.add(source, part);
      doneBytes += bytes;
      if (doneBytes < totalBytes) options.onProgress?.("Measuring", doneBytes, totalBytes);
    }
  }

  try {
    for (const source of sources) {
      for await (const batch of readBatches(source, options)) {
        const reply = meanwhile(pool.run({ batch, plan, highestLots: collector.highestLots }));
        pending.push({ source, bytes: batch.bytes, reply });
        await takeAllBut(pool.threads * BATCHES_AHEAD_PER_THREAD);
      }
    }
    await takeAllBut(0);
  } finally {
    options.onProgress?.("Measuring", totalBytes, totalBytes);
    await pool.close();
  }
}

/** Reads everything before the first call, so that a bad record costs nothing. Returns the labeler's warnings. */
async function collectWithLlm(
  sources: readonly Source[],
  collector: Collector,
  plan: MeasuringPlan,
  options: MeasureOptions,
): Promise<string[]> {
  const texts = await readAll(sources, options);
  const own = toLabel(texts, plan);
  const { describeUsage, labelWithLlm } = await import("../instruments/labelers/llm.ts");
  const labelling = await labelWithLlm(own, { ...options, turns: options.turns ?? KEPT_TURNS });
  options.onNotice?.(describeUsage(labelling.usage));

  const labelled = new Map(own.map((conversation, index) => [conversation, labelling.conversations[index]]));
  for (const { source, ...text } of texts) {
    const conversations = text.conversations.map((conversation) => labelled.get(conversation) ?? conversation);
    const [part] = measureTexts([{ ...text, conversations }], plan, collector.highestLots);
    collector.add(source, part);
  }
  return labelling.warnings;
}

export async function readAll(
  sources: readonly Source[],
  options: MeasureOptions,
): Promise<(SettingText & { source: Source })[]> {
  const texts: (SettingText & { source: Source })[] = [];
  for (const source of sources) {
    for await (const batch of readBatches(source, options)) {
      for (const text of await parseBatch(batch)) texts.push({ ...text, source });
    }
  }
  return texts;
}

export function toLabel(texts: readonly SettingText[], { shard }: MeasuringPlan): Conversation[] {
  const conversations = texts.flatMap((text) => text.conversations);
  return conversations.filter((conversation) => !shard || inShard(hashConversation(conversation).hash, shard));
}

/** Gathers measured batches into populations. */
class Collector {
  readonly highestLots = new Map<string, string>();
  private readonly settings = new Map<string, MeasuredPart & { source: Source }>();

  constructor(private readonly plan: MeasuringPlan) {}

  add(source: Source, part: MeasuredPart): void {
    let whole = this.settings.get(part.name);
    if (!whole) {
      whole = { ...part, source };
      this.settings.set(part.name, whole);
    } else if (whole.source !== source) {
      throw new PsifiError(
        `"${whole.source.name}" and "${source.name}" both hold a setting called "${part.name}". Put them in one ` +
          "folder to pool them, or add a field to --setting-by that tells them apart.",
      );
    } else {
      for (const entry of part.entries) whole.entries.push(entry);
      whole.excerpts.push(...part.excerpts);
      whole.notes = addNotes(whole.notes, part.notes);
      whole.read += part.read;
      whole.readHash = sumOfHashes([whole.readHash, part.readHash]);
    }
    const sample = drawSample(whole.excerpts, this.plan.sampleSize);
    whole.excerpts = excerptsOf(sample);
    const last = sample.random[this.plan.sampleSize - 1];
    if (last) this.highestLots.set(part.name, last.lot);
  }

  /** What reading saw that belongs to no setting with conversations. */
  get warnings(): string[] {
    const empty = [...this.settings.values()].filter((setting) => setting.read === 0);
    return empty.flatMap(({ name, notes }) => readWarnings(name, notes));
  }

  /** A hash of all that was read, the same in every shard. */
  get inputHash(): string {
    return sumOfHashes([...this.settings.values()].map(({ name, readHash }) => shortHash(`${readHash} ${name}`)));
  }

  /** In a shard, a setting may have been read and still have no conversation. */
  hasRead(name: string): boolean {
    return Boolean(this.settings.get(name)?.read);
  }

  populationsOf(source: Source): Population[] {
    const settings = [...this.settings.values()].filter((setting) => setting.source === source);
    if (settings.every((setting) => setting.read === 0)) {
      const seen = settings.flatMap(({ name, notes }) => readWarnings(name, notes));
      const where = source.files.length === 1 && source.files[0] !== "-" ? source.files[0] : `"${source.name}"`;
      throw new PsifiError([`${where} holds no conversation with a patient turn.`, ...seen].join("\n"));
    }
    // A record that does not say its setting may have been any's, so it counts against each.
    const unplaced = settings.flatMap(({ notes }) => notes.lost.filter(({ isUnplaced }) => isUnplaced));
    const ownLosses = ({ lost }: ReadNotes): LostConversation[] => lost.filter(({ isUnplaced }) => !isUnplaced);
    // Every shard reads the whole input. The first keeps the account, so that it adds up when they are merged.
    const keepsAccount = (this.plan.shard?.index ?? 1) === 1;
    return settings
      .filter(({ read, notes }) => read > 0 || ownLosses(notes).length > 0)
      .map(({ name, entries, excerpts, notes }) => ({
        name,
        signature: this.plan.signature,
        conversations: entries.sort(byContent),
        sample: drawSample(excerpts, this.plan.sampleSize),
        lost: byCause(keepsAccount ? [...ownLosses(notes), ...unplaced] : []),
        notes,
      }));
  }
}

function byCause(lost: readonly LostConversation[]): Record<string, number> {
  return Object.fromEntries(
    [...groupedInOrder(lost, ({ cause }) => cause)].map(([cause, { length }]) => [cause, length]),
  );
}
