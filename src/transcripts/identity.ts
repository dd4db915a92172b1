import { createHash } from "node:crypto";
import { basename, dirname, posix, resolve } from "node:path";
import { listed } from "../io/wording.ts";
import type { Plan } from "./batch.ts";
import type { Conversation } from "./conversation.ts";
import type { Dialect } from "./dialects.ts";
import { invalid, quoted } from "./faults.ts";
import { asText, CONVERSATION_FIELDS, type Fields, fieldAt, findName, isFields, without } from "./fields.ts";
import { withoutExtension } from "./inputs.ts";
import { requireShallow } from "./limits.ts";
import type { Origin, RawConversation } from "./raw.ts";

const LONGEST_PROFILE = 64;
const ID_FIELDS = ["id", ...CONVERSATION_FIELDS.filter((name) => name.endsWith("id"))];

export type Identity = Omit<Conversation, "messages"> & { setting: string };

/** A conversation's id, profile, metadata and setting. */
export function identify(raw: RawConversation, dialect: Dialect | undefined, origin: Origin, plan: Plan): Identity {
  requireShallow(raw.fields);
  const { settingBy = [], profileBy } = plan.options;
  const fields = { ...dialect?.fields, ...raw.fields };
  const asked = (path: string): unknown => requireField(fields, raw.outer ?? {}, path, origin);

  const idField = findName(Object.keys(raw.fields), ID_FIELDS);
  const givenId = idField === undefined ? "" : asText(raw.fields[idField]);
  const profileField = findName(Object.keys(fields), ["profile"]);
  const given = profileField && fields[profileField];
  // PSI-Bench's simulators each write their own `profile` for the same person.
  const own = asText(given) && !dialect?.setting ? given : dialect?.profile;
  const profile = profileBy ? asked(profileBy) : own;
  const split =
    settingBy.length > 0 ? settingBy.map((path) => shortText(asked(path), 200)).join("/") : dialect?.setting;
  const requested = [...settingBy, ...(profileBy ? [profileBy] : [])].map((path) => [path, asked(path)]);
  return {
    id: givenId || [withoutExtension(origin.relative), raw.ordinal].filter(Boolean).join("-"),
    ...(asText(profile) && { profile: shortText(profile, LONGEST_PROFILE) }),
    metadata: without({ ...fields, ...Object.fromEntries(requested) }, ["id", "messages", "profile", profileField]),
    setting: split === undefined ? plan.name : plan.prefix + split,
  };
}

function requireField(fields: Fields, outer: Fields, path: string, origin: Origin): unknown {
  const value = fieldAt(fields, path) ?? fieldAt(outer, path) ?? fieldOfPath(path, origin);
  if (asText(value)) return value;
  const names = [
    ...Object.keys(fields).filter((name) => asText(fields[name])),
    ...Object.keys(outer),
    "folder",
    "file",
  ];
  const choices = listed(
    [...new Set(names)].map((name) => quoted(name)),
    "and",
    20,
  );
  throw invalid(`the conversation has no single value for ${quoted(path)}. It has ${choices}.`);
}

function fieldOfPath(field: string, { path, relative }: Origin): string | undefined {
  if (field === "file") return withoutExtension(basename(relative));
  if (field !== "folder") return undefined;
  return relative.includes("/") ? posix.dirname(relative) : basename(dirname(resolve(path)));
}

/** The value itself where it is short, and otherwise a hash that ignores the order of keys. */
function shortText(value: unknown, most: number): string {
  if (typeof value !== "object" && asText(value).length <= most) return asText(value);
  const sorted = (_name: string, each: unknown): unknown =>
    isFields(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each;
  return createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex").slice(0, 12);
}
