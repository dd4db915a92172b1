import { type AsyncBuffer, asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, toJson } from "hyparquet";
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
    const metadata = await parquetMetadataAsync(file);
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
