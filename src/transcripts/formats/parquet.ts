import type { AsyncBuffer, ColumnMetaData } from "hyparquet";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, toJson } from "hyparquet";
// Not in the package's index, so package.json holds it to one minor version.
import { parquetHeader } from "hyparquet/src/column.js";
import { compressors } from "hyparquet-compressors";
import { briefMessageOf, FaultError, invalidRecord } from "../faults.ts";
import { requireExpansion } from "../limits.ts";
import { type OpenFile, readWhole } from "../open-file.ts";
import type { TableRow } from "../tables/rows.ts";

/** The largest that Arrow and Spark write unless told to. */
const MOST_ROW_GROUP_GIGABYTES = 1;
/** What a value costs in memory, whatever it holds. */
const BYTES_A_VALUE = 64;
const ROWS_A_CHUNK = 1000;

/** A row group at a time. A row's line is its number. */
export async function* parquetRows(source: OpenFile): AsyncGenerator<TableRow[]> {
  try {
    const file = source.isSeekable ? await asyncBufferFromFile(source.path) : inMemory(await readWhole(source.pieces));
    // The search for geometry columns never ends in some damaged schemas.
    const metadata = await parquetMetadataAsync(file, { geoparquet: false });
    let rowStart = 0;
    // A run or a dictionary stores one value for any number of rows, so the sizes in the file say little.
    let unpacked = 0;
    const addUnpacked = (size: number): void => {
      unpacked += size;
      requireExpansion(file.byteLength, unpacked);
    };
    for (const group of metadata.row_groups) {
      if (group.total_byte_size > MOST_ROW_GROUP_GIGABYTES * 2 ** 30) {
        throw invalidRecord(
          `a row group is over the limit of ${MOST_ROW_GROUP_GIGABYTES} GB. Save it with smaller ones.`,
        );
      }
      const values = group.columns.reduce((sum, { meta_data }) => sum + Number(meta_data?.num_values ?? 0), 0);
      addUnpacked(Math.max(Number(group.total_byte_size), BYTES_A_VALUE * Math.max(values, Number(group.num_rows))));
      for (const { meta_data } of group.columns) if (meta_data) await requireSoundPages(file, meta_data);
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
      addUnpacked(textLength(rows));
      for (let at = 0; at < rows.length; at += ROWS_A_CHUNK) {
        yield rows
          .slice(at, at + ROWS_A_CHUNK)
          .map((row, index) => ({ line: rowStart + at + index + 1, value: plainRow(row) }));
      }
      rowStart = rowEnd;
    }
  } catch (error) {
    if (error instanceof FaultError) throw error;
    throw invalidRecord(`this is not a readable Parquet file (${briefMessageOf(error)}).`);
  }
}

/** The decoder trusts the sizes in a file. One that is missing or negative can send it round a loop for ever. */
async function requireSoundPages(file: AsyncBuffer, column: ColumnMetaData): Promise<void> {
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  const end = start + Number(column.total_compressed_size);
  const requireUpTo = (most: number, ...sizes: readonly number[]): void => {
    if (!sizes.every((size) => Number.isInteger(size) && size >= 0 && size <= most))
      throw new Error(`column "${column.path_in_schema.join(".")}" is damaged`);
  };
  requireUpTo(file.byteLength, start, end, end - start);
  const reader = { view: new DataView(await file.slice(start, end)), offset: 0 };
  for (let left = Number(column.num_values); left > 0; ) {
    const { compressed_page_size: size, data_page_header: v1, data_page_header_v2: v2 } = parquetHeader(reader);
    requireUpTo(end - start - reader.offset, size);
    if (v2) requireUpTo(size, v2.definition_levels_byte_length, v2.repetition_levels_byte_length);
    const { num_values: values } = v1 ?? v2 ?? { num_values: 0 };
    requireUpTo(left, values);
    left -= values;
    reader.offset += size;
  }
}

function textLength(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  return typeof value === "object" && value
    ? Object.values(value).reduce((sum: number, each) => sum + textLength(each), 0)
    : 0;
}

function inMemory(bytes: Buffer): AsyncBuffer {
  return new Uint8Array(bytes).buffer;
}

/** A 64-bit id does not fit a number, so one that large becomes text. */
function plainRow(row: Record<string, unknown>): unknown {
  const plain = (value: unknown): unknown =>
    typeof value === "bigint" && !Number.isSafeInteger(Number(value)) ? String(value) : toJson(value);
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, plain(value)]));
}
