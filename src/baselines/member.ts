import type { Opened } from "../fingerprint/inputs.ts";
import type { MeasureOptions } from "../fingerprint/plan.ts";
import type { Entry, Population } from "../fingerprint/population.ts";
import { withoutLastTurns } from "../instruments/measurements.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { patientTurns } from "../transcripts/conversation.ts";
import type { About } from "./shipped.ts";
export interface Baseline extends Population {
  /** The name in signatures: a shipped baseline's with its version, or a hash of the user's own. */
  version: string;
  /** Null for the user's own. */
  about: About | null;
  /** Its conversations, for what needs more than counts, or else how to get them. */
  text: readonly Conversation[] | { remedy: string };
}

/** A member that is known to be usable, and that has cost no measuring and no LLM call yet. */
export interface OpenedMember {
  name: string;
  /** What has to be read, and how; nothing, when a shipped fingerprint serves. */
  inputs: Opened;
  options: MeasureOptions;
  /** How to get its text, if that is not at hand. */
  remedy: string | undefined;
  load(): Promise<{ baseline: Baseline; warnings: string[] }>;
}

/** A conversation's last turns are goodbyes, which would make cheering up early look human. */
export function entriesBeforeClosing(entries: Entry[], closingTurns: number): Entry[] {
  if (closingTurns === 0) return entries;
  return entries.flatMap((entry) => (entry.patientTurns > closingTurns ? withoutLastTurns(entry, closingTurns) : []));
}

export function textBeforeClosing(conversations: readonly Conversation[], closingTurns: number): Conversation[] {
  return conversations.flatMap((conversation) => {
    const last = patientTurns(conversation).at(-1 - closingTurns);
    const { messages } = conversation;
    return last ? { ...conversation, messages: messages.slice(0, messages.lastIndexOf(last) + 1) } : [];
  });
}
