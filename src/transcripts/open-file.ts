import { createReadStream, readFileSync } from "node:fs";
import { basename } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { fileFault } from "../io/errors.ts";
import { decodeSavedText, decodeText } from "../io/text.ts";
import { briefMessageOf, FaultError, faultOf, faultRefusal, invalidRecord, strayFile } from "./faults.ts";
import { statOf, TRANSCRIPT_EXTENSIONS } from "./inputs.ts";
import { BATCH_BYTES, requireExpansion, requireRecordSize } from "./limits.ts";

const HEAD_BYTES = 64 * 1024;
const LINE_FEED = 0x0a;

/** A file, a pipe or standard input, unpacked if gzipped. It can be read once. */
export interface OpenFile {
  path: string;
  /** Its first bytes, by which to tell the format. */
  head: Buffer;
  /** All of its bytes, the head included. */
  pieces: AsyncIterable<Buffer>;
  /** Whether `path` can be opened again and read at any offset. */
  isSeekable: boolean;
  close: () => Promise<unknown>;
}

export interface LineChunk {
  data: Buffer;
  firstLine: number;
}

export async function openFile(path: string, onRead?: (bytes: number) => void): Promise<OpenFile> {
  const stats = path === "-" ? undefined : statOf(path);
  const stored = storedPieces(path, stats?.isFile() === true && stats.size <= BATCH_BYTES, onRead);
  const [start, packed] = await peekAt(stored, (pieces) => totalLength(pieces) >= 2);
  const isGzip = Buffer.concat(start, 2).equals(Buffer.of(0x1f, 0x8b));
  const [first, pieces] = await peekAt(isGzip ? gunzip(packed) : packed, (all) => totalLength(all) >= HEAD_BYTES);
  return {
    path,
    head: Buffer.concat(first, Math.min(totalLength(first), HEAD_BYTES)),
    pieces,
    isSeekable: !isGzip && stats?.isFile() === true,
    close: () => stored.return(undefined),
  };
}

/** Whole lines, about a batch at a time. */
export async function* lineChunks({ head, pieces }: OpenFile): AsyncGenerator<LineChunk> {
  // Zero bytes mean UTF-16, which a cut at a line feed's byte would tear.
  const canCut = !head.subarray(0, 64).includes(0);
  let held: Buffer[] = [];
  let size = 0;
  let firstLine = 1;
  for await (const piece of pieces) {
    size += piece.length;
    const end = canCut && size >= BATCH_BYTES ? piece.lastIndexOf(LINE_FEED) + 1 : 0;
    requireRecordSize(size, canCut ? "a line" : "a UTF-16 file", firstLine);
    if (end === 0) {
      held.push(piece);
      continue;
    }
    const data = Buffer.concat([...held, piece.subarray(0, end)]);
    const chunk = { data, firstLine };
    for (let at = data.indexOf(LINE_FEED); at >= 0; at = data.indexOf(LINE_FEED, at + 1)) firstLine++;
    held = [piece.subarray(end)];
    size = piece.length - end;
    yield chunk;
  }
  if (size > 0) yield { data: Buffer.concat(held), firstLine };
}

export async function readWhole(pieces: AsyncIterable<Buffer>): Promise<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    size += piece.length;
    requireRecordSize(size, "the file, which must be read whole,");
    held.push(piece);
  }
  return held.length === 1 ? held[0] : Buffer.concat(held);
}

async function* storedPieces(path: string, isSmall: boolean, onRead?: (bytes: number) => void): AsyncGenerator<Buffer> {
  try {
    const stream = (): AsyncIterable<Buffer> =>
      path === "-" ? process.stdin : createReadStream(path, { highWaterMark: BATCH_BYTES });
    for await (const piece of isSmall ? [readFileSync(path)] : stream()) {
      onRead?.(piece.length);
      yield piece;
    }
  } catch (error) {
    throw fileFault("read", path, error);
  }
}

async function* gunzip(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const unpacker = createGunzip({ chunkSize: HEAD_BYTES * 4 });
  let size = 0;
  try {
    // A failure reaches the loop through the unpacker, which the pipeline destroys with it.
    for await (const piece of pipeline(packed, unpacker, () => {})) {
      size += piece.length;
      requireExpansion(unpacker.bytesWritten, size);
      yield piece;
    }
  } catch (error) {
    if (error instanceof FaultError || !(error instanceof Error && "errno" in error)) throw error;
    throw invalidRecord(`the gzip data is damaged or cut short (${briefMessageOf(error)}).`);
  }
}

function totalLength(pieces: readonly Buffer[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

type FileKind = "json" | "parquet" | "zip" | "text";

const JSON_START = /^\s*(\{\s*["}]|\[\s*([{["\]]|$))/;

/** Tells a file's kind by its content. The name matters only for deciding that an unreadable file is a damaged one. */
export function fileKindOf({ path, head }: OpenFile): FileKind {
  const magic = head.toString("latin1", 0, 4);
  if (magic === "PAR1") return "parquet";
  if (magic === "PK\x03\x04") return "zip";

  const start = decodeText(head.subarray(0, 2048));
  if (magic === "\xd0\xcf\x11\xe0" || start.split("\0").length > 4) throw notText(path);
  if (!start.trim() && !decodeText(head).trim()) throw emptyFile(path);
  if (JSON_START.test(start) || (hasExtension(path, "json|jsonl|ndjson") && /^[ \t]*[{[]/m.test(start))) return "json";
  if (hasExtension(path, "xlsx|docx|eval|parquet") && !/[,;\t]/.test(start)) throw notText(path);
  return "text";
}

export function hasExtension(path: string, extensions: string): boolean {
  return new RegExp(`\\.(${extensions})(\\.gz)?$`, "i").test(basename(path));
}

/** One that is named like a transcript stands for a conversation that was never written. */
export function emptyFile(path: string, cause = "the file is empty."): FaultError {
  return strayFile(cause, hasExtension(path, TRANSCRIPT_EXTENSIONS) ? { cause: "empty file" } : undefined);
}

function notText(path: string): FaultError {
  if (hasExtension(path, "json|jsonl|ndjson|csv|tsv|xlsx|parquet|eval")) {
    return invalidRecord(
      "the content is not what the name says: the file is damaged, locked or in an unknown encoding.",
    );
  }
  return strayFile("this is not text, xlsx, docx or Parquet. Save it as one of those.");
}

/** The first items of a stream, up to `isEnough`, and the whole stream again. */
export async function peekAt<T>(
  stream: AsyncIterable<T>,
  isEnough: (items: readonly T[]) => boolean,
): Promise<[first: T[], all: AsyncIterable<T>]> {
  const iterator = stream[Symbol.asyncIterator]();
  const first: T[] = [];
  do {
    const { done, value } = await iterator.next();
    if (done) break;
    first.push(value);
  } while (!isEnough(first));

  async function* all(): AsyncGenerator<T> {
    yield* first;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [first, all()];
}

/** Text as people save it. `firstLine` is the line of the file on which `bytes` begin. */
export async function savedText(bytes: Uint8Array, firstLine = 1): Promise<string> {
  const { text, garbledLine } = await decodeSavedText(bytes);
  if (!garbledLine) return text;
  const cause =
    "the file mixes UTF-8 with another encoding, so this line would be garbled. Correct it, and save as UTF-8.";
  throw invalidRecord(cause, firstLine - 1 + garbledLine);
}

/** For those who read a file outside a batch: it is closed afterwards, and what is wrong with it is a `PsifiError`. */
export async function withOpenFile<T>(path: string, use: (file: OpenFile) => Promise<T>): Promise<T> {
  let file: OpenFile | undefined;
  try {
    file = await openFile(path);
    return await use(file);
  } catch (error) {
    throw faultRefusal(path, faultOf(error));
  } finally {
    await file?.close();
  }
}
