import { PsifiError } from "../io/errors.ts";
import { nameClash, resolveInputs } from "./inputs.ts";
import { addNotes, emptyNotes, readWarnings } from "./notes.ts";
import { parseBatch } from "./parse-batch.ts";
import { readBatches } from "./read-batches.ts";
import type { Input, ReadOptions, SettingText, Source } from "./reading.ts";

export type { Batch } from "./batch.ts";
export { requireKnownNames } from "./role-rules.ts";
export { addNotes, emptyNotes, parseBatch, readBatches, readWarnings, resolveInputs };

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
