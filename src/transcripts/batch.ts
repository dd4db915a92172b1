import type { ReadFault } from "./faults.ts";
import type { Fields } from "./fields.ts";
import type { ReadOptions } from "./reading.ts";
import type { RoleRules } from "./roles.ts";
import type { UtteranceColumns } from "./tables/columns.ts";

/** Where a file stands in its input. */
export interface FileOrigin {
  path: string;
  /** Its path below the input's folder, with forward slashes; its bare name if it was given by itself. */
  relative: string;
  /** Found in a folder or by a glob, and so free to hold something other than transcripts. */
  discovered: boolean;
}

/** A conversation as a reader finds it, before its messages are looked at. */
export interface RawConversation {
  /** The kind of file, for conversations that no known tool wrote. */
  format: string;
  messages: readonly unknown[];
  /** Each message's line, where they have lines of their own. */
  lines?: readonly number[];
  fields: Fields;
  /** Those of the log around it, which only `--setting-by` and `--profile-by` look at. */
  outer?: Fields;
  /** What the reader was unsure of, each worded to follow "in 3 conversations". */
  doubts?: readonly string[];
  /** Tells it from the file's other conversations if it has no id. */
  ordinal?: string;
}

/** What a reader does for each record, put off so that one bad record need not end the file. */
export interface PendingRecord {
  line?: number;
  /** Its place in a list, where the line may not single it out. */
  number?: number;
  read: () => RawConversation;
}

/** A stretch of one file that can be parsed by itself. */
export type FilePart =
  /** A small file, left unopened. */
  | { kind: "file" }
  | { kind: "json-lines"; data: Uint8Array; firstLine: number }
  | { kind: "json"; data: Uint8Array }
  | { kind: "text"; data: Uint8Array }
  /** Rows that are each a conversation, as `packRow` writes them. */
  | { kind: "records"; format: string; rows: string[] }
  /** Rows that are each an utterance: a string a conversation, its packed rows joined by commas. */
  | { kind: "utterances"; format: string; columns: UtteranceColumns; groups: string[] }
  | { kind: "fault"; fault: ReadFault };

/** What parsing needs to know of the input and the options. */
export interface ReadPlan {
  name: string;
  /** Goes before the names of the settings into which the input splits. */
  prefix: string;
  rules: RoleRules;
  options: ReadOptions;
}

/** About a megabyte of one input, as plain data that can be sent to a worker thread. */
export interface Batch {
  /** Its share of the source's bytes. */
  bytes: number;
  plan: ReadPlan;
  parts: { origin: FileOrigin; part: FilePart }[];
}
