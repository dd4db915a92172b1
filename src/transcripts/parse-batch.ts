import { decodeSavedText } from "../io/text.ts";
import type { Batch, Part, Plan } from "./batch.ts";
import { findDialect } from "./dialects.ts";
import { type Fault, FaultError, faultOf, located, refusal } from "./faults.ts";
import { isFields } from "./fields.ts";
import { identify } from "./identity.ts";
import { toRaw } from "./json/message-list.ts";
import { documentRecords, lineRecords } from "./json/records.ts";
import { readMessages } from "./messages.ts";
import { addNotes, emptyNotes, MOST_SKIP_REASONS, tally } from "./notes.ts";
import { fileParts } from "./parts.ts";
import type { Origin, PendingRecord, RawConversation } from "./raw.ts";
import type { ReadNotes, SettingText } from "./reading.ts";
import { joinRows } from "./tables/join-rows.ts";
import { unpackRows } from "./tables/rows.ts";
import { textRecords } from "./text/records.ts";

/**
 * The conversations in a batch, by setting. Skipped records and passed-over files belong to no setting: they are noted
 * on the batch's first one or, if it has none, on an entry without conversations that bears the input's name.
 */
export async function parseBatch({ plan, parts }: Batch): Promise<SettingText[]> {
  const settings = new Map<string, SettingText>();
  const unplaced = emptyNotes();
  for (const { origin, part: given } of parts) {
    for await (const part of given.kind === "file" ? fileParts(origin, plan.options) : [given]) {
      try {
        for (const { line, number, read } of await recordsIn(part, origin, plan)) {
          try {
            addConversation(settings, read(), origin, plan);
          } catch (error) {
            const fault = faultOf(error, line);
            forgive(
              number ? { ...fault, cause: `conversation ${number}: ${fault.cause}` } : fault,
              origin,
              plan,
              unplaced,
            );
          }
        }
      } catch (error) {
        forgive(faultOf(error), origin, plan, unplaced);
      }
    }
  }
  if (unplaced.skipped > 0 || unplaced.passedOver.length > 0) {
    const first = settings.values().next().value ?? settingNamed(settings, plan.name);
    first.notes = addNotes(first.notes, unplaced);
  }
  return [...settings.values()];
}

async function recordsIn(part: Part, origin: Origin, plan: Plan): Promise<Iterable<PendingRecord>> {
  switch (part.kind) {
    case "json-lines":
      return lineRecords(part.data, part.firstLine, plan.options);
    case "json":
      return documentRecords(part.data, plan.options);
    case "text":
      return textRecords(await decodeSavedText(part.data), origin, plan.rules);
    case "records":
      return unpackRows(part.rows.join()).map(({ line, value }) => ({
        line,
        read: () => ({ ...toRaw(value, part.format), ordinal: String(line) }),
      }));
    case "utterances":
      return part.groups.map(unpackRows).map((rows) => ({
        line: rows[0].line,
        read: () => joinRows(rows, part.columns, part.format),
      }));
    case "fault":
      throw new FaultError(part.fault);
    case "file":
      throw new Error("A file must be cut into parts first.");
  }
}

function addConversation(settings: Map<string, SettingText>, raw: RawConversation, origin: Origin, plan: Plan): void {
  const dialect = findDialect(raw.fields, origin.path, plan.rules);
  const notes = emptyNotes();
  const messages = readMessages(raw, dialect, plan, notes);
  for (const doubt of raw.doubts ?? []) tally(notes.doubts, doubt);
  const { setting: name, ...identity } = identify(raw, dialect, origin, plan);
  const setting = settingNamed(settings, name);
  if (messages.some(({ role }) => role === "patient")) {
    tally(notes.formats, dialect?.format ?? (isNative(raw) ? "native" : raw.format));
    setting.conversations.push({ ...identity, messages });
  } else notes.withoutPatient++;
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
function forgive(fault: Fault, origin: Origin, plan: Plan, notes: ReadNotes): void {
  if (fault.kind === "stray" && origin.discovered) {
    notes.passedOver.push(origin.relative);
  } else if (fault.kind === "invalid" && plan.options.skipInvalid) {
    if (notes.skipped++ < MOST_SKIP_REASONS) notes.skipReasons.push(located(origin.path, fault));
  } else {
    const hint = fault.kind === "invalid" ? " (--skip-invalid goes on without it.)" : "";
    throw refusal(origin.path, { ...fault, cause: fault.cause + hint });
  }
}
