import { KEPT_TURNS, MARKER_KINDS } from "../dimensions/measurements.ts";
import { LABEL_CLASSES, LABEL_KINDS } from "../transcripts/labels.ts";
import type { Entry, Fingerprint } from "./population.ts";
import { parseSignature } from "./signature.ts";

export const SCHEMA = 1;

export interface Header extends Pick<Fingerprint, "baseline" | "shard"> {
  kind: "fingerprint";
  schema: number;
  signature: string;
  settings: { name: string; conversations: number }[];
}

const COUNT_ARRAYS = ["words", "characters", "sentences", ...MARKER_KINDS];
const SIGNATURE_PARTS = ["method", "labeler", ...MARKER_KINDS];

// These checks are written out, not zod's, because they run on every number of files with millions.

export function headerFault(header: Partial<Header> | null): string | undefined {
  if (header?.kind !== "fingerprint" || !isCount(header.schema)) return "the first line is not a fingerprint's header";
  if (header.schema > SCHEMA) return `it has schema ${header.schema}, from a newer psifi. Upgrade psifi`;
  const { signature, settings, shard, baseline } = header;
  const parts = typeof signature === "string" ? parseSignature(signature) : {};
  if (!SIGNATURE_PARTS.every((part) => parts[part])) return "its signature is incomplete";
  const isListed =
    Array.isArray(settings) && settings.every((each) => isText(each?.name) && isCount(each.conversations));
  if (!isListed) return "its header does not list its settings";
  if (shard && !(isCount(shard.index) && isCount(shard.count) && isText(shard.input))) return "its shard is damaged";
  return baseline === undefined || isText(baseline) ? undefined : "its baseline is not a name";
}

export function entryFault(
  entry: (Partial<Entry> & { setting?: string }) | null,
  settings: ReadonlyMap<string | undefined, unknown>,
): string | undefined {
  if (!entry || !settings.has(entry.setting)) return "the line belongs to no setting in the header";
  const { hash, id, profile, patientTurns, words, mtld, turns } = entry;
  if (!isText(hash) || !/^[\da-f]{16}$/.test(hash) || !isText(id) || !isText(profile ?? "")) return "a hash is damaged";
  if (!isCount(patientTurns) || patientTurns < 1 || !isCount(words) || !isMtld(mtld) || !turns) {
    return "the conversation's totals are damaged";
  }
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
  const kind = LABEL_KINDS.find((candidate) => candidate === name);
  if (kind) return (value) => value === null || (isCount(value) && value < LABEL_CLASSES[kind].length);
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
