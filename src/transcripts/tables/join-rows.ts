import { invalid, quoted, undecided } from "../faults.ts";
import { asText, type Fields, findName, isFields } from "../fields.ts";
import { LABEL_KINDS } from "../labels.ts";
import type { RawConversation } from "../raw.ts";
import { roleKey } from "../role-names.ts";
import { type Columns, NUMBERED_ID } from "./columns.ts";
import type { Row } from "./rows.ts";

interface FieldRow {
  line: number;
  fields: Fields;
}

let naturalOrder: Intl.Collator | undefined;

/** The same for all rows of one conversation. */
export function conversationKey(row: unknown, columns: Columns): string {
  if (!isFields(row)) return "";
  return JSON.stringify([idOf(row, columns), ...columns.scope.map((name) => asText(row[name]))]);
}

/** Makes a conversation of its rows. Columns that are the same in all of them become its fields. */
export function joinRows(given: readonly Row[], columns: Columns, format: string): RawConversation {
  const unordered = given.map(({ line, value }): FieldRow => {
    if (!isFields(value)) throw invalid("this is not an object with a speaker and text.", line);
    return { line, fields: value };
  });
  const [first] = unordered;
  const id = idOf(first.fields, columns);
  if (!id && columns.conversation.length > 0) {
    throw invalid(`${quoted(columns.conversation[0])} is empty. Fill it in on every row.`, first.line);
  }
  const rows = columns.turn ? inTurnOrder(unordered, columns.turn, columns.speaker) : unordered;

  const names = Object.keys(first.fields);
  const [nep, valence] = LABEL_KINDS.map((kind) => findName(names, [kind]) ?? kind);
  const spoken = [columns.speaker, columns.text, columns.turn, nep, valence];
  const isConstant = ([name, value]: [string, unknown]): boolean =>
    !spoken.includes(name) &&
    rows.every(({ fields }) => fields[name] === value || asText(fields[name]) === asText(value));
  const constant = Object.entries(first.fields).filter(isConstant);
  return {
    format,
    messages: rows.map(({ fields }) => ({
      role: asText(fields[columns.speaker]),
      speaker: columns.plainSpeaker && fields[columns.plainSpeaker],
      content: fields[columns.text],
      nep: fields[nep],
      valence: fields[valence],
      tool_calls: fields.tool_calls,
    })),
    lines: rows.map(({ line }) => line),
    fields: { ...Object.fromEntries(constant), ...(id && { id }) },
    ordinal: columns.scope.map((name) => asText(first.fields[name])).join("-"),
  };
}

function idOf(row: Fields, { conversation, isNumbered }: Columns): string {
  const values = conversation.map((name) => asText(row[name]));
  if (isNumbered) values[0] = values[0].replace(NUMBERED_ID, "$1");
  return values[0] ? values.filter(Boolean).join("/") : "";
}

function inTurnOrder(rows: readonly FieldRow[], turnColumn: string, speakerColumn: string): FieldRow[] {
  const taken = new Set<string>();
  const numbered = rows.map((row, index) => {
    const turn = asText(row.fields[turnColumn]);
    const line = row.line;
    if (!turn) throw invalid(`${quoted(turnColumn)} is empty, so the row has no place.`, line);
    const slot = `${turn} ${roleKey(asText(row.fields[speakerColumn]))}`;
    if (taken.has(slot) && turn !== asText(rows[index - 1].fields[turnColumn])) {
      throw undecided(
        `turn ${quoted(turn)} comes twice, as if two conversations ran together. ` +
          "Name the column that tells them apart with --conversation-column or --setting-by.",
        line,
      );
    }
    taken.add(slot);
    return { row, turn, number: Number(turn) };
  });
  const named = numbered.filter(({ number }) => Number.isNaN(number));
  if (named.length > 0 && named.length < numbered.length) {
    throw invalid(`${quoted(turnColumn)} is ${quoted(named[0].turn)}, which is not a number.`, named[0].row.line);
  }
  if (named.length === 0) numbered.sort((a, b) => a.number - b.number);
  else {
    naturalOrder ??= new Intl.Collator("en", { numeric: true });
    const { compare } = naturalOrder;
    numbered.sort((a, b) => compare(a.turn, b.turn));
  }
  return numbered.map(({ row }) => row);
}
