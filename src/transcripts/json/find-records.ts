import { groupedBy } from "../../io/grouping.ts";
import type { RawConversation } from "../batch.ts";
import { type FaultError, strayFile } from "../faults.ts";
import {
  CONVERSATION_FIELDS,
  type Fields,
  fieldAt,
  fieldKey,
  findName,
  isFields,
  MESSAGE_LIST_FIELDS,
} from "../fields.ts";
import { isLabelledDialogue } from "../formats/dialogue-string.ts";
import { inspectSamples } from "../formats/inspect.ts";
import { messageLists } from "../formats/message-list.ts";
import { parallelRows } from "../formats/parallel-lists.ts";
import { isPromptfooResult, promptfooSettings } from "../formats/promptfoo.ts";
import { emptyFile } from "../open-file.ts";
import type { ReadOptions } from "../reading.ts";
import { isKnownRole, isPlainRole } from "../roles.ts";
import { utteranceTable } from "../tables/columns.ts";
import { conversationsInRows } from "../tables/join-rows.ts";
import { conversationKeyOfRow } from "../tables/keys.ts";
import { SAMPLE_ROWS } from "../tables/rows.ts";
import { isMessage, isMessageList, speakerOf } from "../utterance.ts";
import { describeFields, errorIn, holdsConversations, isConversationRecord, rawConversationOf } from "./record.ts";

const DEEPEST_CONTAINER = 3;

export interface FoundRecord {
  /** Its place in the list that holds it, if one does. */
  index?: number;
  read: () => RawConversation;
}

/** The conversations in a JSON value, which may be one, a list of them, or a log with such a list inside. */
export function findRecords(value: unknown, options: ReadOptions, depth = 0): FoundRecord[] {
  if (Array.isArray(value)) return recordsInList(value, options);
  if (!isFields(value)) return [];
  if (Array.isArray(value.messages)) return each([value], false);

  const samples = inspectSamples(value);
  if (samples) return within(value, each(samples));
  const results = fieldAt(value, "results.results");
  if (Array.isArray(results)) return within(value, recordsInList(results, options));
  const table = parallelRows(value);
  if (table && findName(Object.keys(table[0]), CONVERSATION_FIELDS)) return recordsInList(table, options);

  const entries = Object.entries(value);
  if (isByColumn(value)) {
    const rowAt = (index: string): Fields =>
      Object.fromEntries(Object.entries(value).map(([name, cells]) => [name, cells[index]]));
    return each(Object.keys(value.messages).map(rowAt));
  }
  if (entries.length > 1 && entries.every(([key, record]) => isConversationRecord(record) && isId(key, record))) {
    return each(entries.map(([id, record]) => (isFields(record) ? { id, ...record } : { id, messages: record })));
  }
  if (depth === DEEPEST_CONTAINER) return [];
  const nested = entries
    .filter(([, child]) => !isMessageList(child))
    .map(([, child]) => findRecords(child, options, depth + 1))
    .filter((records) => records.some(({ index }) => index !== undefined));
  if (nested.length > 0 && messageLists(value).length === 0) return within(value, nested.flat());
  return isConversationRecord(value) ? each([value], false) : [];
}

/** Says what a JSON value without conversations is instead. */
export function noRecords(value: unknown, path: string): FaultError {
  if (Object.keys(value ?? {}).length === 0) return emptyFile(path, "found no conversations: the file holds nothing.");
  const kind = isFields(value) && "schema" in value ? value.kind : undefined;
  if (isFields(value) && value.kind === "fingerprint") {
    return strayFile("this is a psifi fingerprint, which holds no text. Give the transcripts that it was made from.");
  }
  if (typeof kind === "string") return strayFile(`this is psifi's own output (${kind.slice(0, 40)}), not transcripts.`);
  const loss = isFields(value) && errorIn(value) ? ({ cause: "error record", fields: value } as const) : undefined;
  return strayFile(`found no conversations. ${describeFields(Array.isArray(value) ? value[0] : value)}`, loss);
}

/** A list of conversations, one conversation's messages, or a table of utterances or exchanges. */
function recordsInList(list: unknown[], options: ReadOptions): FoundRecord[] {
  if (list.length > 0 && list.every((item) => typeof item === "string" && isLabelledDialogue(item))) {
    return each(list.map((dialogue) => ({ dialogue })));
  }
  if (holdsConversations(list, options) || list.some(isPromptfooResult)) {
    const settings = promptfooSettings(list);
    return each(list).map(({ index = 0, read }) => ({
      index,
      read: () => ({ ...read(), setting: settings?.[index] }),
    }));
  }
  const table = utteranceTable(list.slice(0, SAMPLE_ROWS).filter(isFields), options);
  const columns = table?.columns;
  const isTable = columns && (columns.conversation.length > 0 || columns.turn || columns.time || !list.some(isMessage));
  if (!isTable) return isConversationRecord(list) ? each([list], false) : [];

  const rows = list.flatMap(table.utterancesOf).map((value, index) => ({ line: 0, value, index }));
  const groups = groupedBy(rows, ({ value }) => conversationKeyOfRow(value, columns));
  return [...groups.values()]
    .flatMap((group) => conversationsInRows(group, columns, "JSON"))
    .map(({ read }, index) => ({
      index: columns.sides && columns.conversation.length > 0 ? index : undefined,
      read: () => ({ ...read(), lines: undefined }),
    }));
}

/** As pandas writes a table unless told otherwise: each column an object, keyed by the row's number. */
function isByColumn(value: Fields): value is Record<string, Fields> {
  if (!isFields(value.messages) || !Object.values(value).every(isFields)) return false;
  return (
    Object.keys(value.messages).every((key) => /^\d+$/.test(key)) && Object.values(value.messages).some(isMessageList)
  );
}

/** Keys with digits are ids, and so are personas' names. Others may be two views of one conversation. */
function isId(key: string, record: unknown): boolean {
  if (/\d/.test(key)) return true;
  const isName =
    /^\p{Lu}/u.test(key) &&
    !key.split(/[\s_-]|(?=\p{Lu}\p{Ll})/u).some(isKnownRole) &&
    !MESSAGE_LIST_FIELDS.includes(fieldKey(key));
  const messages = isFields(record) ? messageLists(record)[0]?.messages : record;
  return (
    isName &&
    Array.isArray(messages) &&
    messages.some((message) => isFields(message) && isPlainRole(speakerOf(message)))
  );
}

function within(log: Fields, records: readonly FoundRecord[]): FoundRecord[] {
  return records.map(({ index, read }) => ({
    index,
    read: () => {
      const raw = read();
      return { ...raw, outer: raw.outer ? { ...log, ...raw.outer } : log };
    },
  }));
}

function each(records: readonly unknown[], isList = true): FoundRecord[] {
  return records.map((record, index) => ({
    index: isList ? index : undefined,
    read: () => rawConversationOf(record, "JSON"),
  }));
}
