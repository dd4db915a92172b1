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
  /** What showed the reader that this is its format, worded to follow the format's name and a colon. */
  why: string;
  messages: readonly unknown[];
  /** In place of `messages`: a labelled dialogue in one string, or in a string a message. */
  dialogue?: string | readonly string[];
  /** The setting that it belongs to, where the log around it holds several. */
  setting?: string;
  /** An error cut it short. */
  isCrashed?: boolean;
  /** What the reader left out, by the name under which each is counted. */
  dropped?: readonly string[];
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
  /** `container` is the format of the file that the data was taken out of. */
  | { kind: "json" | "text"; data: Uint8Array; container?: string }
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

/** One way for a JSON record or a table's row to hold a conversation. Undefined if the record has another shape. */
export type RecordShape = (record: Fields) => ShapedRecord | undefined;

export interface ShapedRecord {
  /** The tool that writes this shape, if it is one tool's. */
  format?: string;
  /** The fields that hold the conversation, and so are not its metadata. */
  used: string[];
  /** Put off, since a record of the right shape may still be damaged. */
  read: () => Pick<RawConversation, "why" | "messages" | "dialogue" | "dropped">;
}

/** A record that is known to be bad, which says so when its turn comes. */
export function failedRecord(error: unknown, line: number): PendingRecord {
  const read = (): never => {
    throw error;
  };
  return { line, read };
}

/** What the tool that wrote a conversation settles about it. */
export interface Dialect {
  format: string;
  /** What gave the tool away. */
  why: string;
  /** The patient's role. Absent where the tool's users may cast either side. */
  patient?: readonly string[];
  /** What pairs the conversation across runs. */
  profile?: unknown;
  /** The setting that it belongs to, where one input holds several. */
  setting?: string;
  /** Fields that only the file's path gives. */
  fields?: Fields;
}
