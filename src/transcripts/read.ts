import { basename, relative, sep } from "node:path";
import { PsifiError } from "../io/errors.ts";
import type { Batch, FileOrigin, ReadPlan } from "./batch.ts";
import { joinedBatchFiles } from "./formats/batch-files.ts";
import { fileParts } from "./formats/index.ts";
import { nameClash, resolveInputs, statOf } from "./inputs.ts";
import { BATCH_BYTES } from "./limits.ts";
import { addNotes, emptyNotes, readWarnings } from "./notes.ts";
import { hasExtension } from "./open-file.ts";
import { parseBatch } from "./parse-batch.ts";
import type { Input, ReadOptions, SettingText, Source } from "./reading.ts";
import { roleRules } from "./roles.ts";
import { memoryParts } from "./tables/parts.ts";

export { requireKnownNames } from "./roles.ts";
export type { Batch };
export { addNotes, emptyNotes, parseBatch, readWarnings, resolveInputs };

/** Reads everything into memory. Every setting that it returns has a conversation. */
export async function readSettings(
  inputs: readonly Input[],
  options: ReadOptions,
  alias?: string,
): Promise<SettingText[]> {
  const sources = await resolveInputs(inputs, alias);
  if (sources.length === 0) throw new PsifiError("There is nothing to read: give a file, a folder or a glob.");
  const settings = new Map<string, SettingText>();
  for (const source of sources) {
    for (const setting of await readSource(source, options)) {
      if (settings.has(setting.name)) throw nameClash(setting.name);
      settings.set(setting.name, setting);
    }
  }
  return [...settings.values()];
}

async function readSource(source: Source, options: ReadOptions): Promise<SettingText[]> {
  const settings = new Map<string, SettingText>();
  for await (const batch of readBatches(source, options)) {
    for (const { name, conversations, notes } of await parseBatch(batch)) {
      const whole = settings.get(name) ?? { name, conversations: [], notes: emptyNotes() };
      for (const conversation of conversations) whole.conversations.push(conversation);
      settings.set(name, { ...whole, notes: addNotes(whole.notes, notes) });
    }
  }
  const all = [...settings.values()];
  const spoken = all.filter(({ conversations }) => conversations.length > 0);
  const unplaced = all.filter(({ conversations }) => conversations.length === 0).map(({ notes }) => notes);
  if (spoken.length === 0) {
    const seen = readWarnings(source.name, unplaced.reduce(addNotes, emptyNotes()));
    throw new PsifiError([`${source.name}: found no conversation in which the patient speaks.`, ...seen].join("\n"));
  }
  spoken[0].notes = unplaced.reduce(addNotes, spoken[0].notes);
  return spoken;
}

/** A file up to this size is opened by whoever parses it. A gzipped one counts as what it may unpack to. */
const SMALL_FILE_BYTES = BATCH_BYTES;
const MOST_FILES_A_BATCH = 256;

/** Cuts an input into batches in a stable order, and leaves decoding and parsing to `parseBatch` wherever it can. */
export async function* readBatches(source: Source, options: ReadOptions): AsyncGenerator<Batch> {
  const plan = planFor(source, options);
  const joined = await joinedBatchFiles(source.files);
  const held = source.conversations ?? joined?.calls;
  if (held) {
    const origin = { path: source.name, relative: source.name, discovered: false };
    let bytes = joined?.paths.reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0) ?? 0;
    for await (const part of memoryParts(held)) {
      yield { bytes, plan, parts: [{ origin, part }] };
      bytes = 0;
    }
  }

  let small: Batch = { bytes: 0, plan, parts: [] };
  for (const path of source.files) {
    if (joined?.paths.includes(path)) continue;
    const origin = originOf(path, source);
    const stats = path === "-" ? undefined : statOf(path);
    const size = stats?.size ?? 0;
    const isSmall = stats?.isFile() && size * (hasExtension(path, "gz") ? 16 : 1) <= SMALL_FILE_BYTES;
    if (isSmall) {
      small.parts.push({ origin, part: { kind: "file" } });
      small.bytes += size;
    }
    const isFull = small.bytes >= BATCH_BYTES || small.parts.length >= MOST_FILES_A_BATCH;
    if (isFull || (!isSmall && small.parts.length > 0)) {
      yield small;
      small = { bytes: 0, plan, parts: [] };
    }
    if (!isSmall) yield* largeFileBatches(origin, size, plan);
  }
  if (small.parts.length > 0) yield small;
}

function planFor(source: Source, options: ReadOptions): ReadPlan {
  // Callers pass a job's whole options, which hold functions that cannot be sent to a thread.
  const { settingBy, profileBy, skipInvalid, conversationColumn, speakerColumn, textColumn, turnColumn } = options;
  return {
    name: source.name,
    prefix: source.isNamed ? `${source.name}/` : "",
    rules: roleRules(source, options),
    options: { settingBy, profileBy, skipInvalid, conversationColumn, speakerColumn, textColumn, turnColumn },
  };
}

function originOf(path: string, { root, name }: Source): FileOrigin {
  if (root === undefined) return { path, relative: path === "-" ? name : basename(path), discovered: false };
  return { path, relative: relative(root, path).split(sep).join("/"), discovered: true };
}

async function* largeFileBatches(origin: FileOrigin, size: number, plan: ReadPlan): AsyncGenerator<Batch> {
  let read = 0;
  let reported = 0;
  // A batch is held back until the next one comes, so that the last can carry the rest of the file's size.
  let held: Batch | undefined;
  for await (const part of fileParts(origin, plan.options, (bytes) => (read += bytes))) {
    if (held) yield held;
    held = { bytes: Math.min(read, size) - reported, plan, parts: [{ origin, part }] };
    reported += held.bytes;
  }
  if (held) yield { ...held, bytes: held.bytes + size - reported };
}
