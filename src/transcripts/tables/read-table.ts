import { decodeText } from "../../io/text.ts";
import { FaultError, invalidRecord } from "../faults.ts";
import { asText, type Fields, isFields } from "../fields.ts";
import { commonDelimiter, csvGrid } from "../formats/csv.ts";
import { jsonRowChunks, openJson } from "../formats/json.ts";
import { itemLines, parseJsonDocument } from "../json/parse-json.ts";
import { fileKindOf, type OpenFile, withOpenFile } from "../open-file.ts";
import { columnNamesIn } from "./columns.ts";
import { type GridRow, splitHeader, type TableRow } from "./rows.ts";

/** Every row has a trimmed cell for each column, empty where the value is missing. */
export interface Table {
  columns: string[];
  rows: { line: number; cells: string[] }[];
}

/** Reads a CSV, TSV, xlsx (its longest sheet), Parquet or JSON table as people save it. */
export async function readTable(path: string): Promise<Table> {
  return await withOpenFile(path, tableIn);
}

async function tableIn(file: OpenFile): Promise<Table> {
  switch (fileKindOf(file)) {
    case "text": {
      return fromGrid(csvGrid(file, commonDelimiter(decodeText(file.head))));
    }
    case "zip": {
      const { xlsxSheets } = await import("../formats/xlsx.ts");
      const { openArchive } = await import("../formats/zip.ts");
      const [longest] = await xlsxSheets(await openArchive(file));
      if (!longest) throw invalidRecord("the workbook has no sheets.");
      return fromGrid(longest.grid);
    }
    case "parquet": {
      const { parquetRows } = await import("../formats/parquet.ts");
      return fromRows(await collect(parquetRows(file)));
    }
    case "json": {
      const json = await openJson(file);
      return fromRows("document" in json ? documentRows(json.document) : await collect(jsonRowChunks(json.chunks)));
    }
  }
}

/** Leaves out columns that have neither a name nor a value. */
async function fromGrid(grid: AsyncIterable<GridRow[]>): Promise<Table> {
  const { columns, rows: chunks } = await splitHeader(grid);
  const rows = await collect(chunks);
  const kept = [...columns.keys()].filter((index) => columns[index] || rows.some(({ cells }) => cells[index]?.trim()));
  return {
    columns: kept.map((index) => columns[index]),
    rows: rows.map(({ line, cells }) => ({ line, cells: kept.map((index) => asText(cells[index])) })),
  };
}

function documentRows(data: Uint8Array): TableRow[] {
  const { text, value } = parseJsonDocument(data);
  if (!Array.isArray(value)) throw invalidRecord("expected a table: a list of objects, or an object a line.");
  const lines = itemLines(text);
  return value.map((item, index) => ({ line: lines[index], value: item }));
}

function fromRows(rows: readonly TableRow[]): Table {
  // A list written on one line arrives as one row.
  const records = rows.flatMap(({ line, value }) =>
    [value].flat().map((fields): { line: number; fields: Fields } => {
      if (!isFields(fields)) throw invalidRecord("expected an object with a value for each column.", line);
      return { line, fields };
    }),
  );
  const names = columnNamesIn(records.map(({ fields }) => fields));
  const cell = (fields: Fields, name: string): string => (Object.hasOwn(fields, name) ? asText(fields[name]) : "");
  return {
    columns: names.map((name) => name.trim()),
    rows: records.map(({ line, fields }) => ({ line, cells: names.map((name) => cell(fields, name)) })),
  };
}

async function collect<T extends TableRow | GridRow>(chunks: AsyncIterable<T[]>): Promise<T[]> {
  const rows: T[] = [];
  for await (const chunk of chunks) {
    for (const row of chunk) {
      if (row.fault) throw new FaultError(row.fault);
      rows.push(row);
    }
  }
  return rows;
}
