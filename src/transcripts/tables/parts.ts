import type { FilePart } from "../batch.ts";
import { faultOf, strayFile } from "../faults.ts";
import { isFields } from "../fields.ts";
import { holdsConversations } from "../json/record.ts";
import { BATCH_BYTES, requireFew } from "../limits.ts";
import { peekAt } from "../open-file.ts";
import type { ReadOptions } from "../reading.ts";
import { isTranscriptHeader, noColumns, utteranceTable } from "./columns.ts";
import { conversationKeyOfRow } from "./keys.ts";
import { RowGroups } from "./row-groups.ts";
import { type GridSheet, type HeadedGrid, packRow, SAMPLE_ROWS, splitHeader, type TableRow } from "./rows.ts";

/** Reads every sheet with a transcript's header or, failing that, the first, so as to say what it lacks. */
export async function* gridParts(
  format: string,
  sheets: readonly GridSheet[],
  options: ReadOptions,
): AsyncGenerator<FilePart> {
  const isHeader = (cells: readonly string[]): boolean => isTranscriptHeader(cells, options);
  const tables = await Promise.all(
    sheets.map(async ({ name, grid }) => ({ name, ...(await splitHeader(grid, isHeader)) })),
  );
  const headed = tables.filter(({ columns }) => isHeader(columns));
  for (const table of headed.length > 0 ? headed : tables.slice(0, 1)) {
    yield* rowParts(format, namedRows(table, headed.length > 1 ? table.name : undefined), options);
  }
}

/** Parts from rows that are each an utterance, each an exchange or each a conversation. */
export async function* rowParts(
  format: string,
  given: AsyncIterable<TableRow[]>,
  options: ReadOptions,
): AsyncGenerator<FilePart> {
  const [first, chunks] = await peekAt(given, (seen) => seen.length > 3 || seen.flat().length >= SAMPLE_ROWS);
  const start = first.flat().slice(0, SAMPLE_ROWS);
  const sample = start.map(({ value }) => value).filter(isFields);
  if (start.length === 0) throw strayFile("the table has no rows.", { cause: "empty file" });
  if (sample.length === 0 || holdsConversations(sample, options)) return yield* recordParts(format, chunks);
  const table = utteranceTable(sample, options);
  if (!table) throw noColumns(sample);
  const { columns, utterancesOf } = table;
  const conversations = new RowGroups();
  let index = 0;
  try {
    for await (const chunk of chunks) {
      yield* eachRow(chunk, ({ line, value: row }) => {
        for (const value of utterancesOf(row)) {
          conversations.add(conversationKeyOfRow(value, columns), packRow({ line, value, index: index++ }), line);
        }
      });
      requireFew(conversations.longest, "rows", "one conversation");
    }
    for (const groups of inBatches(conversations.drain())) yield { kind: "utterances", format, columns, groups };
  } finally {
    conversations.close();
  }
}

async function* namedRows({ columns, rows }: HeadedGrid, sheet: string | undefined): AsyncGenerator<TableRow[]> {
  for await (const chunk of rows) {
    // A stray cell beside the table is no row of it.
    const within = chunk.filter(
      ({ cells, fault }) => fault || columns.some((name, index) => name && cells[index]?.trim()),
    );
    yield within.map(({ line, cells, fault }) => {
      if (fault) return { line, fault };
      const value: Record<string, string> = sheet ? { sheet } : {};
      for (const [index, name] of columns.entries()) if (name && index < cells.length) value[name] = cells[index];
      return { line, value };
    });
  }
}

async function* recordParts(format: string, chunks: AsyncIterable<TableRow[]>): AsyncGenerator<FilePart> {
  for await (const chunk of chunks) {
    const packed: string[] = [];
    yield* eachRow(chunk, (row) => packed.push(packRow(row)));
    for (const rows of inBatches(packed)) yield { kind: "records", format, rows };
  }
}

/** Hands on the sound rows, and yields a part for each of the others. */
function* eachRow(rows: readonly TableRow[], take: (row: TableRow) => void): Generator<FilePart> {
  for (const row of rows) {
    let { fault } = row;
    try {
      if (!fault) take(row);
    } catch (error) {
      fault = faultOf(error, row.line);
    }
    if (fault) yield { kind: "fault", fault };
  }
}

function* inBatches(items: Iterable<string>): Generator<string[]> {
  let batch: string[] = [];
  let size = 0;
  for (const item of items) {
    batch.push(item);
    size += item.length;
    if (size < BATCH_BYTES) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Conversations in memory are rows like any others. */
export async function* memoryParts(conversations: Iterable<unknown>): AsyncGenerator<FilePart> {
  async function* chunks(): AsyncGenerator<TableRow[]> {
    let chunk: TableRow[] = [];
    let line = 0;
    for (const value of conversations) {
      if (chunk.push({ line: ++line, value }) < SAMPLE_ROWS) continue;
      yield chunk;
      chunk = [];
    }
    yield chunk;
  }
  yield* recordParts("JSON", chunks());
}
