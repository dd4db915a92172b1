import { createHash } from "node:crypto";
import { basename, dirname, posix, resolve } from "node:path";
import { listed } from "../io/wording.ts";
import type { Batch, Dialect, FileOrigin, FilePart, PendingRecord, RawConversation, ReadPlan } from "./batch.ts";
import type { Conversation } from "./conversation.ts";
import {
  FaultError,
  faultOf,
  faultRefusal,
  invalidRecord,
  locatedFault,
  quotedText,
  type ReadFault,
} from "./faults.ts";
import { asText, CONVERSATION_FIELDS, type Fields, fieldAt, findName, isFields, withoutFields } from "./fields.ts";
import { fileParts, textRecords } from "./formats/index.ts";
import { documentRecords, lineRecords } from "./formats/json.ts";
import { dialogueMessages } from "./formats/labelled-text.ts";
import { findDialect } from "./formats/tools.ts";
import { withoutExtension } from "./inputs.ts";
import { rawConversationOf } from "./json/record.ts";
import { requireShallow } from "./limits.ts";
import { spokenMessages } from "./messages.ts";
import { addNotes, addToCount, emptyNotes, MOST_SKIP_REASONS } from "./notes.ts";
import { savedText } from "./open-file.ts";
import type { ReadNotes, SettingText } from "./reading.ts";
import { conversationsInRows } from "./tables/join-rows.ts";
import { unpackRows } from "./tables/rows.ts";

/**
 * The conversations in a batch, by setting. Skipped records and passed-over files belong to no setting: they are noted
 * on the batch's first one or, if it has none, on an entry without conversations that bears the input's name.
 */
export async function parseBatch({ plan, parts }: Batch): Promise<SettingText[]> {
  const settings = new Map<string, SettingText>();
  const unplaced = emptyNotes();
  const forgive = (fault: ReadFault, origin: FileOrigin, raw?: RawConversation): void => {
    noteOrThrow(fault, origin, plan, unplaced);
    if (fault.kind === "stray" && !fault.loss) return;
    const cause = fault.loss?.cause ?? "bad record";
    const place = placeOf(raw ?? { fields: fault.loss?.fields ?? {} }, origin, plan);
    if (place) settingNamed(settings, place.setting).notes.lost.push({ cause, profile: place.profile });
    else unplaced.lost.push({ cause, isUnplaced: true });
  };
  for (const { origin, part: given } of parts) {
    for await (const part of given.kind === "file" ? fileParts(origin, plan.options) : [given]) {
      try {
        for (const { line, number, read } of await recordsIn(part, origin, plan)) {
          let raw: RawConversation | undefined;
          try {
            raw = read();
            addConversation(settings, raw, origin, plan);
          } catch (error) {
            const fault = faultOf(error, line);
            forgive(number ? { ...fault, cause: `conversation ${number}: ${fault.cause}` } : fault, origin, raw);
          }
        }
      } catch (error) {
        forgive(faultOf(error), origin);
      }
    }
  }
  if (unplaced.skipped > 0 || unplaced.passedOver.length > 0) {
    const spoken = [...settings.values()].find(({ conversations }) => conversations.length > 0);
    const first = spoken ?? settingNamed(settings, plan.name);
    first.notes = addNotes(first.notes, unplaced);
  }
  return [...settings.values()];
}

async function recordsIn(part: FilePart, origin: FileOrigin, plan: ReadPlan): Promise<Iterable<PendingRecord>> {
  switch (part.kind) {
    case "json-lines":
      return lineRecords(part.data, part.firstLine, plan.options);
    case "json":
      return documentRecords(part.data, origin.path, plan.options, part.container);
    case "text":
      return textRecords(await savedText(part.data), origin, plan.rules, part.container);
    case "records":
      return unpackRows(part.rows.join()).map(({ line, value }) => ({
        line,
        read: () => ({ ...rawConversationOf(value, part.format), ordinal: String(line) }),
      }));
    case "utterances":
      return part.groups.flatMap((group) => conversationsInRows(unpackRows(group), part.columns, part.format));
    case "fault":
      throw new FaultError(part.fault);
    case "file":
      throw new Error("A file must be cut into parts first.");
  }
}

function addConversation(
  settings: Map<string, SettingText>,
  found: RawConversation,
  origin: FileOrigin,
  plan: ReadPlan,
): void {
  const raw = found.dialogue ? { ...found, ...dialogueMessages(found.dialogue, plan.rules) } : found;
  const dialect = findDialect(raw.fields, origin.path, plan.rules);
  const notes = emptyNotes();
  const spoken = raw.isCrashed ? { messages: [] } : spokenMessages(raw, dialect, plan, notes);
  for (const doubt of raw.doubts ?? []) addToCount(notes.doubts, doubt);
  const { setting: name, ...identity } = identify(raw, dialect, origin, plan);
  const setting = settingNamed(settings, name);
  if (spoken.messages.some(({ role }) => role === "patient")) {
    const format = dialect?.format ?? (isNative(raw) ? "native" : raw.format);
    addToCount(notes.formats, format);
    addToCount(notes.readers, `${format}: ${dialect ? `${dialect.why}; ` : ""}${raw.why}`);
    setting.conversations.push({ ...identity, ...spoken });
  } else {
    notes.lost.push({ cause: raw.isCrashed ? "crashed" : "no patient turn", profile: identity.profile });
    if (!raw.isCrashed) notes.withoutPatient++;
  }
  setting.notes = addNotes(setting.notes, notes);
}

function isNative({ format, messages }: RawConversation): boolean {
  return format === "JSON" && messages.some((message) => isFields(message) && message.role === "patient");
}

function settingNamed(settings: Map<string, SettingText>, name: string): SettingText {
  const setting = settings.get(name) ?? { name, conversations: [], notes: emptyNotes() };
  settings.set(name, setting);
  return setting;
}

/** Notes a fault that the run can go on from, and throws any other. */
function noteOrThrow(fault: ReadFault, origin: FileOrigin, plan: ReadPlan, notes: ReadNotes): void {
  if (fault.kind === "stray" && origin.discovered) {
    notes.passedOver.push(origin.relative);
  } else if (fault.kind === "invalid" && plan.options.skipInvalid) {
    if (notes.skipped++ < MOST_SKIP_REASONS) notes.skipReasons.push(locatedFault(origin.path, fault));
  } else {
    const hint = fault.kind === "invalid" ? " (--skip-invalid goes on without it.)" : "";
    throw faultRefusal(origin.path, { ...fault, cause: fault.cause + hint });
  }
}

const LONGEST_PROFILE = 64;
const ID_FIELDS = ["id", ...CONVERSATION_FIELDS.filter((name) => name.endsWith("id"))];

type Identity = Omit<Conversation, "messages"> & { setting: string };

type Identifiable = Pick<RawConversation, "fields" | "outer" | "ordinal" | "setting">;

/** The setting and profile of a conversation that could not be read, if what is left of it tells them. */
function placeOf(raw: Identifiable, origin: FileOrigin, plan: ReadPlan): Identity | undefined {
  const { settingBy = [] } = plan.options;
  // Without its profile, a conversation still belongs to its setting.
  for (const options of [plan.options, { settingBy }]) {
    try {
      return identify(raw, findDialect(raw.fields, origin.path, plan.rules), origin, { ...plan, options });
    } catch (error) {
      faultOf(error);
    }
  }
  return undefined;
}

/** A conversation's id, profile, metadata and setting. */
function identify(raw: Identifiable, dialect: Dialect | undefined, origin: FileOrigin, plan: ReadPlan): Identity {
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
  const whole = asText(given) ? given : dialect?.profile;
  const profileText = typeof whole === "object" || asText(whole).length > LONGEST_PROFILE ? asText(whole) : "";
  const split =
    settingBy.length > 0
      ? settingBy.map((path) => shortText(asked(path), 200)).join("/")
      : (raw.setting ?? dialect?.setting);
  const requested = [...settingBy, ...(profileBy ? [profileBy] : [])].map((path) => [path, asked(path)]);
  return {
    id: givenId || [withoutExtension(origin.relative), raw.ordinal].filter(Boolean).join("-"),
    ...(asText(profile) && { profile: shortText(profile, LONGEST_PROFILE) }),
    ...(profileText && { profileText }),
    metadata: withoutFields({ ...fields, ...Object.fromEntries(requested) }, [
      "id",
      "messages",
      "profile",
      profileField,
    ]),
    setting: split === undefined ? plan.name : plan.prefix + split,
  };
}

function requireField(fields: Fields, outer: Fields, path: string, origin: FileOrigin): unknown {
  const value = fieldAt(fields, path) ?? fieldAt(outer, path) ?? fieldOfPath(path, origin);
  if (asText(value)) return value;
  const names = [
    ...Object.keys(fields).filter((name) => asText(fields[name])),
    ...Object.keys(outer),
    "folder",
    "file",
  ];
  const choices = listed(
    [...new Set(names)].map((name) => quotedText(name)),
    "and",
    20,
  );
  throw invalidRecord(`the conversation has no single value for ${quotedText(path)}. It has ${choices}.`);
}

function fieldOfPath(field: string, { path, relative }: FileOrigin): string | undefined {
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
