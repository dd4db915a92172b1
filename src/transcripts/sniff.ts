import { basename } from "node:path";
import { decodeText } from "../io/text.ts";
import { type FaultError, invalid, stray } from "./faults.ts";
import type { OpenFile } from "./open-file.ts";

export type FileKind = "json" | "parquet" | "xlsx" | "text";

const JSON_START = /^\s*(\{\s*["}]|\[\s*([{["\]]|$))/;

/** Tells a file's kind by its content. The name matters only for deciding that an unreadable file is a damaged one. */
export function sniff({ path, head }: OpenFile): FileKind {
  const magic = head.toString("latin1", 0, 4);
  if (magic === "PAR1") return "parquet";
  if (magic === "PK\x03\x04" && (head.includes("xl/") || hasExtension(path, "xlsx"))) return "xlsx";

  const start = decodeText(head.subarray(0, 2048));
  if (magic === "PK\x03\x04" || magic === "\xd0\xcf\x11\xe0" || start.split("\0").length > 4) throw notText(path);
  if (!start.trim() && !decodeText(head).trim()) throw stray("the file is empty.");
  if (JSON_START.test(start) || (hasExtension(path, "json|jsonl|ndjson") && /^[ \t]*[{[]/m.test(start))) return "json";
  if (hasExtension(path, "xlsx|parquet") && !/[,;\t]/.test(start)) throw notText(path);
  return "text";
}

export function hasExtension(path: string, extensions: string): boolean {
  return new RegExp(`\\.(${extensions})(\\.gz)?$`, "i").test(basename(path));
}

function notText(path: string): FaultError {
  if (hasExtension(path, "eval")) {
    return invalid("this is Inspect's packed log. Convert it first: inspect log convert --to json.");
  }
  if (hasExtension(path, "json|jsonl|ndjson|csv|tsv|xlsx|parquet")) {
    return invalid("the content is not what the name says: the file is damaged, locked or in an unknown encoding.");
  }
  return stray("this is not text, xlsx or Parquet. Save it as JSON, CSV, xlsx or plain text.");
}
