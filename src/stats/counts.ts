/** A population as sums. Each conversation adds to a few cells, so a resample is additions and nothing more. */
export type Counts = Float64Array;

/** What one conversation adds: cell, amount, cell, amount. */
export type CountRow = Int32Array;

/** Hands out the cells of a `Counts`. Make every row before the first sum, since rows may claim cells. */
export class Cells {
  private size = 0;

  /** The first of `count` new neighbouring cells. */
  claim(count: number): number {
    this.size += count;
    return this.size - count;
  }

  sum(rows: Iterable<CountRow>): Counts {
    const counts = new Float64Array(this.size);
    for (const row of rows) addRow(counts, row, 1);
    return counts;
  }

  /** Adds the rows at these indexes to `counts`. A row that was drawn several times is added once, multiplied. */
  sumOfDrawn(rows: readonly CountRow[], drawn: Int32Array, counts: Counts = this.sum([])): Counts {
    const times = new Int32Array(rows.length);
    for (let draw = 0; draw < drawn.length; draw++) times[drawn[draw]]++;
    for (let index = 0; index < rows.length; index++) if (times[index] > 0) addRow(counts, rows[index], times[index]);
    return counts;
  }
}

export function subtract(whole: Counts, part: Counts, rest: Counts): void {
  for (let cell = 0; cell < rest.length; cell++) rest[cell] = whole[cell] - part[cell];
}

export function addRow(counts: Counts, row: CountRow, times: number): void {
  for (let index = 0; index < row.length; index += 2) counts[row[index]] += times * row[index + 1];
}
