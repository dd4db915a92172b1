import { type AsyncBuffer, asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, toJson } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { briefMessageOf, FaultError, invalidRecord } from "../faults.ts";
import { type OpenFile, readWhole } from "../open-file.ts";
import type { TableRow } from "../tables/rows.ts";

/** The largest that Arrow and Spark write unless told to. */
const MOST_ROW_GROUP_GIGABYTES = 1;

/** A row group at a time. A row's line is its number. */
export async function* parquetRows(source: OpenFile): AsyncGenerator<TableRow[]> {
  try {
    const file = source.isSeekable ? await asyncBufferFromFile(source.path) : inMemory(await readWhole(source.pieces));
    const metadata = await parquetMetadataAsync(file);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      if (group.total_byte_size > MOST_ROW_GROUP_GIGABYTES * 2 ** 30) {
        throw invalidRecord(
          `a row group is over the limit of ${MOST_ROW_GROUP_GIGABYTES} GB. Save it with smaller ones.`,
        );
      }
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
      yield rows.map((row, index) => ({ line: rowStart + index + 1, value: plainRow(row) }));
      rowStart = rowEnd;
    }
  } catch (error) {
    if (error instanceof FaultError) throw error;
    throw invalidRecord(`this is not a readable Parquet file (${briefMessageOf(error)}).`);
  }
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
