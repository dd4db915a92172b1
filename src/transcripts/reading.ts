import type { Conversation, ConversationInput } from "./conversation.ts";

/** A file, a folder, a glob, `-` or `NAME=PATH`; or conversations in memory. */
export type Input = string | { name: string; conversations: Iterable<ConversationInput> };

export interface ReadOptions {
  /** `ROLE` where a format leaves the patient open, or `NAME=ROLE` for one input. */
  patient?: string | readonly string[];
  /** Likewise for the therapist; the other speaker is then the patient, whatever they are called. */
  therapist?: string | readonly string[];
  /** Columns, metadata fields or `folder`, whose values split an input into settings. */
  settingBy?: readonly string[];
  /** The field that pairs conversations across runs. */
  profileBy?: string;
  /** Count a bad record and go on, instead of stopping. */
  skipInvalid?: boolean;
  /** One column, several with commas between them, or `none` for a table that is one conversation. */
  conversationColumn?: string;
  speakerColumn?: string;
  textColumn?: string;
  turnColumn?: string;
}

/** An input resolved to what it holds. */
export interface Source {
  name: string;
  /** A second name by which `--patient NAME=ROLE` may address it: `baseline` or `against`. */
  alias?: string;
  /** In a stable order; `-` is standard input. Empty for conversations in memory. */
  files: string[];
  /** The files' size on disk. */
  bytes: number;
  /** The folder in which the files were found, for a folder or a glob. */
  root?: string;
  /** Whether `NAME=PATH` gave the name, which then goes before those of any settings that the input splits into. */
  isNamed?: boolean;
  conversations?: Iterable<ConversationInput>;
}

/** What reading one setting saw. Every count adds up across batches. */
export interface ReadNotes {
  /** Conversations by format. */
  formats: Record<string, number>;
  /** Conversations by a sentence that says which reader took them, and why. */
  readers: Record<string, number>;
  /** Messages by the name that the file gave the speaker. */
  patientRoles: Record<string, number>;
  therapistRoles: Record<string, number>;
  /** What was not taken as speech, by kind: "system messages", "reasoning blocks". */
  dropped: Record<string, number>;
  /** Conversations left out because the patient never speaks. */
  withoutPatient: number;
  /** Conversations in which nobody else speaks, so that the patient's messages became one turn. */
  withoutTherapist: number;
  /** The patient's messages that hold nothing at all. */
  emptyReplies: number;
  /** Conversations that may have been read otherwise than was meant, by what happened. */
  doubts: Record<string, number>;
  /** Records passed over under `skipInvalid`, and the first few reasons. */
  skipped: number;
  skipReasons: string[];
  /** Files in a folder that hold no transcripts. */
  passedOver: string[];
  /** Every conversation that was expected and not read, also where a count above includes it. */
  lost: LostConversation[];
}

export interface LostConversation {
  /** An error record has an error in place of its messages, and a conversation that crashed has one beside them. */
  cause: "error record" | "crashed" | "empty file" | "bad record" | "no patient turn";
  profile?: string;
  /** The record did not say which of the input's settings it belongs to. */
  isUnplaced?: true;
}

/** Some or all of one setting. Every conversation has a patient turn. */
export interface SettingText {
  name: string;
  conversations: Conversation[];
  notes: ReadNotes;
}
