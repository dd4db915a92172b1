/** The fingerprint file: JSON Lines, a header and then a line a conversation. */
import { open, stat } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { writeAtomically } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import { counted } from "../io/wording.ts";
import { byContent, type Entry, type Fingerprint, type Population } from "./population.ts";
import { entryFault, type Header, headerFault, SCHEMA } from "./schema.ts";
import { formatSignature, parseSignature } from "./signature.ts";

const HEADER_START = /^\s*\{\s*"kind"\s*:\s*"fingerprint"/;
const LINES_A_CHUNK = 100;

export function saveFingerprint(path: string, fingerprint: Fingerprint): Promise<void> {
  return writeAtomically(path, linesOf(fingerprint));
}

function* linesOf({ signature, baseline, shard, settings }: Fingerprint): Generator<string> {
  const header: Header = {
    kind: "fingerprint",
    schema: SCHEMA,
    signature: formatSignature(signature),
    baseline,
    shard,
    settings: settings.map(({ name, conversations }) => ({ name, conversations: conversations.length })),
  };
  yield `${JSON.stringify(header)}\n`;
  for (const { name, conversations } of settings) {
    for (let start = 0; start < conversations.length; start += LINES_A_CHUNK) {
      const chunk = conversations.slice(start, start + LINES_A_CHUNK);
      yield chunk.map((entry) => `${JSON.stringify({ setting: name, ...entry, original: undefined })}\n`).join("");
    }
  }
}

/** Looks only at how the file starts. One that cannot be read is left for the transcript reader to explain. */
export async function isFingerprint(path: string): Promise<boolean> {
  try {
    // Looking into a pipe would take bytes that the transcript reader needs.
    if (!(await stat(path)).isFile()) return false;
    for await (const chunk of await openBytes(path, 4096)) return HEADER_START.test(chunk.toString());
  } catch {}
  return false;
}

export async function loadFingerprint(path: string): Promise<Fingerprint> {
  let header: Header | undefined;
  const settings = new Map<string, Entry[]>();
  let lineNumber = 0;
  try {
    for await (const line of createInterface({ input: await openBytes(path), crlfDelay: Infinity })) {
      lineNumber++;
      if (line.trim() === "") continue;
      const record = JSON.parse(line.trim());
      const fault = header ? entryFault(record, settings) : headerFault(record);
      if (fault) throw new Error(fault);
      if (header) {
        const { setting, ...entry } = record;
        settings.get(setting)?.push(entry);
      } else {
        header = record as Header;
        for (const { name } of header.settings) settings.set(name, []);
      }
    }
    if (!header) throw new Error("it is empty");
  } catch (error) {
    throw new PsifiError(
      `${path}:${Math.max(1, lineNumber)}: cannot read this fingerprint: ${(error as Error).message}.`,
    );
  }

  const signature = parseSignature(header.signature);
  const populations = header.settings.map(({ name, conversations: promised }): Population => {
    const conversations = (settings.get(name) as Entry[]).sort(byContent);
    if (conversations.length === promised) return { name, signature, conversations, file: path };
    throw new PsifiError(
      `${path}: its header lists ${counted(promised, "conversation")} of "${name}", and it holds ${conversations.length}. ` +
        "It was cut short or edited: save it again with psifi fingerprint.",
    );
  });
  return { signature, baseline: header.baseline, shard: header.shard, settings: populations };
}

async function openBytes(path: string, most = Infinity): Promise<Readable> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0);
  const bytes = file.createReadStream({ start: 0, end: most });
  if (buffer.readUInt16BE() !== 0x1f8b) return bytes;
  const finishFlush = most === Infinity ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
  // The error reaches whoever reads the result.
  return pipeline(bytes, createGunzip({ finishFlush }), () => {});
}
