import { open, stat } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { KEPT_TURNS, MARKER_KINDS } from "../instruments/measurements.ts";
import { formatSignature, parseSignature } from "../instruments/signature.ts";
import { writeAtomically } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import { counted } from "../io/wording.ts";
import { LABEL_SET_NAMES, LABEL_SETS } from "../transcripts/labels.ts";
import { byContent, type Entry, type Fingerprint, type Population } from "./population.ts";

/** The fingerprint file: JSON Lines, a header and then a line a conversation. */

/** A formatter may have sorted the keys, so that `kind` is not the first. */
const HEADER_START = /^\s*\{\s*(?:(?!"messages")[^\n])*?"kind"\s*:\s*"fingerprint"/;
const LINES_A_CHUNK = 100;

export function saveFingerprint(path: string, fingerprint: Fingerprint): Promise<void> {
  return writeAtomically(path, fingerprintLines(fingerprint));
}

export function* fingerprintLines({ signature, baseline, shard, settings }: Fingerprint): Generator<string> {
  const header: Header = {
    kind: "fingerprint",
    schema: FINGERPRINT_SCHEMA,
    signature: formatSignature(signature),
    baseline,
    shard,
    settings: settings.map(({ name, conversations, lost, member, textRates }) => ({
      name,
      conversations: conversations.length,
      lost,
      member,
      textRates,
    })),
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
  const populations = header.settings.map(({ name, conversations: promised, lost, member, textRates }): Population => {
    const conversations = (settings.get(name) as Entry[]).sort(byContent);
    if (conversations.length === promised)
      return { name, signature, conversations, lost, member, textRates, file: path };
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

const FINGERPRINT_SCHEMA = 1;

export interface Header extends Pick<Fingerprint, "baseline" | "shard"> {
  kind: "fingerprint";
  schema: number;
  signature: string;
  settings: (Pick<Population, "name" | "lost" | "member" | "textRates"> & { conversations: number })[];
}

const COUNT_ARRAYS = ["words", "characters", "sentences", ...MARKER_KINDS];
const SIGNATURE_PARTS = ["method", "labeler", ...MARKER_KINDS];

// These checks are written out, not zod's, because they run on every number of files with millions.

function headerFault(header: Partial<Header> | null): string | undefined {
  if (header?.kind !== "fingerprint" || !isCount(header.schema)) return "the first line is not a fingerprint's header";
  if (header.schema > FINGERPRINT_SCHEMA) return `it has schema ${header.schema}, from a newer psifi. Upgrade psifi`;
  const { signature, settings, shard, baseline } = header;
  const parts = typeof signature === "string" ? parseSignature(signature) : {};
  if (!SIGNATURE_PARTS.every((part) => parts[part])) return "its signature is incomplete";
  const isListed =
    Array.isArray(settings) && settings.every((each) => isText(each?.name) && isCount(each.conversations));
  if (!isListed) return "its header does not list its settings";
  if (settings.some(({ textRates }) => textRates && textRates.length !== KEPT_TURNS))
    return "its text rates are damaged";
  const isAccount = (lost: unknown = {}): boolean =>
    typeof lost === "object" && Object.values(lost ?? [null]).every(isCount);
  if (!settings.every(({ lost }) => isAccount(lost))) return "its account of lost conversations is damaged";
  if (shard && !(isCount(shard.index) && isCount(shard.count) && isText(shard.input))) return "its shard is damaged";
  return baseline === undefined || isText(baseline) ? undefined : "its baseline is not a name";
}

function entryFault(
  entry: (Partial<Entry> & { setting?: string }) | null,
  settings: ReadonlyMap<string | undefined, unknown>,
): string | undefined {
  if (!entry || !settings.has(entry.setting)) return "the line belongs to no setting in the header";
  const { hash, id, profile, patientTurns, words, mtld, turns } = entry;
  if (!isText(hash) || !/^[\da-f]{16}$/.test(hash) || !isText(id) || !isText(profile ?? "")) return "a hash is damaged";
  if (!isCount(patientTurns) || patientTurns < 1 || !isCount(words) || !isMtld(mtld) || !turns) {
    return "the conversation's totals are damaged";
  }
  if (!isCount(entry.emptyReplies ?? 0)) return "its count of empty replies is damaged";
  const length = Math.min(patientTurns, KEPT_TURNS);
  const damaged = [...COUNT_ARRAYS, "mtld", ...Object.keys(turns)].find((name) => {
    const values = turns[name];
    return !Array.isArray(values) || values.length !== length || !values.every(checkFor(name));
  });
  return damaged && `"${damaged}" must hold a valid value for each of ${length} turns`;
}

function checkFor(name: string): (value: unknown) => boolean {
  if (COUNT_ARRAYS.includes(name)) return isCount;
  if (name === "mtld") return isMtld;
  const kind = LABEL_SET_NAMES.find((candidate) => candidate === name);
  if (kind) return (value) => value === null || (isCount(value) && value < LABEL_SETS[kind].length);
  return (value) => value === null || Number.isFinite(value);
}

function isCount(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0;
}

function isMtld(value: unknown): boolean {
  return value === null || (Number.isFinite(value) && (value as number) >= 0);
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}
