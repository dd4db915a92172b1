import { Cells, type Counts } from "./counts.ts";

/** A cell for each distinct value, so that distances between counted samples are exact and need no sorting. */
export class Histogram {
  private readonly cellByValue = new Map<number, number>();
  private ordered = new Int32Array();
  private gaps = new Float64Array();

  constructor(
    private readonly cells: Cells,
    private readonly scale: (value: number) => number = (value) => value,
  ) {}

  cellOf(value: number): number {
    let cell = this.cellByValue.get(value);
    if (cell === undefined) {
      cell = this.cells.claim(1);
      this.cellByValue.set(value, cell);
    }
    return cell;
  }

  total(counts: Counts): number {
    const ordered = this.order();
    let total = 0;
    for (let index = 0; index < ordered.length; index++) total += counts[ordered[index]];
    return total;
  }

  /** The Wasserstein-1 distance: the area between the two cumulative distributions. Neither may be empty. */
  distance(first: Counts, second: Counts): number {
    const firstTotal = this.total(first);
    const secondTotal = this.total(second);
    const { ordered, gaps } = this;
    // Cross-multiplied, the difference is a whole number, so equal shares give exactly 0.
    let difference = 0;
    let area = 0;
    for (let index = 0; index < gaps.length; index++) {
      const cell = ordered[index];
      difference += first[cell] * secondTotal - second[cell] * firstTotal;
      area += Math.abs(difference) * gaps[index];
    }
    return area / (firstTotal * secondTotal);
  }

  private order(): Int32Array {
    if (this.ordered.length !== this.cellByValue.size) {
      const values = Float64Array.from(this.cellByValue.keys()).sort();
      const scaled = values.map(this.scale);
      this.ordered = Int32Array.from(values, (value) => this.cellOf(value));
      this.gaps = scaled.slice(1).map((value, index) => value - scaled[index]);
    }
    return this.ordered;
  }
}

export function wassersteinDistance(first: readonly number[], second: readonly number[]): number {
  const cells = new Cells();
  const histogram = new Histogram(cells);
  const rows = [first, second].map((values) =>
    Int32Array.from(values.flatMap((value) => [histogram.cellOf(value), 1])),
  );
  return histogram.distance(cells.sum([rows[0]]), cells.sum([rows[1]]));
}

/**
 * How far apart two distributions are: the square root of their mean divergence from their average.
 * It takes counts. In base 2 it runs from 0 (the same shares) to 1 (no class in common).
 */
export function jensenShannonDistance(first: ArrayLike<number>, second: ArrayLike<number>, base: number): number {
  let firstTotal = 0;
  let secondTotal = 0;
  for (let index = 0; index < first.length; index++) {
    firstTotal += first[index];
    secondTotal += second[index];
  }
  let divergence = 0;
  for (let index = 0; index < first.length; index++) {
    const p = first[index] / firstTotal;
    const q = second[index] / secondTotal;
    const average = (p + q) / 2;
    if (p > 0) divergence += p * Math.log(p / average);
    if (q > 0) divergence += q * Math.log(q / average);
  }
  return Math.sqrt(Math.max(0, divergence) / 2 / Math.log(base));
}

/** 1 for equal amounts, and the same for twice as much as for half as much. */
export function smallerOverLarger(first: number, second: number): number {
  return first === second ? 1 : Math.min(first, second) / Math.max(first, second);
}

/** Null where there is nothing to divide by. */
export function ratio(amount: number, total: number, per = 1): number | null {
  return total > 0 ? (per * amount) / total : null;
}
