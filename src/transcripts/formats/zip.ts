import { crc32 } from "node:zlib";
import { decompress } from "fzstd";
import { type Entry, fromBufferPromise, openPromise } from "yauzl";
import { PsifiError } from "../../io/errors.ts";
import { briefMessageOf, FaultError, invalidRecord, quotedText } from "../faults.ts";
import { requireExpansion, requireFew, requireRecordSize } from "../limits.ts";
import { type OpenFile, readWhole } from "../open-file.ts";

const ZSTANDARD = 93;

/** A zip file, whose entries are unpacked one at a time and within the limits. */
export interface Archive {
  names: string[];
  /** The size that an entry will have once it is read. */
  sizeOf: (name: string) => number;
  read: (name: string) => Promise<Buffer>;
}

export async function openArchive(file: OpenFile): Promise<Archive> {
  const options = { autoClose: false };
  const zip = await orDamaged(async () =>
    file.isSeekable
      ? await openPromise(file.path, options)
      : await fromBufferPromise(await readWhole(file.pieces), options),
  );
  const { close } = file;
  file.close = () => Promise.all([zip.close(), close()]);
  requireFew(zip.entryCount, "rows", "the zip's directory");
  // Of two entries with one name the later counts, as when Inspect retries a sample.
  const entries = new Map<string, Entry>();
  await orDamaged(async () => {
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
  });

  let unpacked = 0;
  const read = async (name: string): Promise<Buffer> => {
    const entry = entries.get(name);
    if (!entry) throw new Error(`it has no ${name}`);
    // Unpacking stops at the size that the directory gives, so it is enough to check that.
    unpacked += entry.uncompressedSize;
    requireRecordSize(entry.uncompressedSize, quotedText(name));
    requireExpansion(zip.fileSize, unpacked);
    const isZstandard = entry.compressionMethod === ZSTANDARD;
    const stored = await readWhole(
      await zip.openReadStreamPromise(entry, isZstandard ? { decodeFileData: false } : {}),
    );
    const bytes = isZstandard ? Buffer.alloc(entry.uncompressedSize) : stored;
    if (isZstandard) decompress(stored, bytes);
    if (crc32(bytes) !== entry.crc32) throw new Error(`the checksum of ${quotedText(name)} is wrong`);
    return bytes;
  };
  return {
    names: [...entries.keys()],
    sizeOf: (name) => entries.get(name)?.uncompressedSize ?? 0,
    read: (name) => orDamaged(() => read(name)),
  };
}

async function orDamaged<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof FaultError || error instanceof PsifiError) throw error;
    throw invalidRecord(`the zip data is damaged or cut short (${briefMessageOf(error)}).`);
  }
}
