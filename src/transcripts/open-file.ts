import { createReadStream, readFileSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { unreadable } from "../io/text.ts";
import { FaultError, invalid, messageOf } from "./faults.ts";
import { statOf } from "./inputs.ts";
import { BATCH_BYTES, requireExpansion, requireRecordSize } from "./limits.ts";
import { peek } from "./peek.ts";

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

export interface Lines {
  data: Buffer;
  firstLine: number;
}

export async function openFile(path: string, onRead?: (bytes: number) => void): Promise<OpenFile> {
  const stats = path === "-" ? undefined : statOf(path);
  const stored = storedPieces(path, stats?.isFile() === true && stats.size <= BATCH_BYTES, onRead);
  const [start, packed] = await peek(stored, (pieces) => totalLength(pieces) >= 2);
  const isGzip = Buffer.concat(start, 2).equals(Buffer.of(0x1f, 0x8b));
  const [first, pieces] = await peek(isGzip ? gunzip(packed) : packed, (all) => totalLength(all) >= HEAD_BYTES);
  return {
    path,
    head: Buffer.concat(first, Math.min(totalLength(first), HEAD_BYTES)),
    pieces,
    isSeekable: !isGzip && stats?.isFile() === true,
    close: () => stored.return(undefined),
  };
}

/** Whole lines, about a batch at a time. */
export async function* lineChunks({ head, pieces }: OpenFile): AsyncGenerator<Lines> {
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
    throw unreadable(path, error);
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
    throw invalid(`the gzip data is damaged or cut short (${messageOf(error)}).`);
  }
}

function totalLength(pieces: readonly Buffer[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}
