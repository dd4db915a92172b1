import { Cells, type Counts } from "./counts.ts";

/** A cell for each distinct value, so that distances between counted samples are exact and need no sorting. */
export class Histogram {
  /** An open-addressed table of values and their cells plus one. A `Map` is several times slower with fractions. */
  private values = new Float64Array(1 << 8);
  private slots = new Int32Array(1 << 8);
  private size = 0;
  private ordered = new Int32Array();
  private gaps = new Float64Array();

  constructor(
    private readonly cells: Cells,
    private readonly scale: (value: number) => number = (value) => value,
  ) {}

  cellOf(value: number): number {
    const slot = this.slotOf(value);
    return this.slots[slot] > 0 ? this.slots[slot] - 1 : this.add(value);
  }

  /** The Wasserstein-1 distance: the area between the two cumulative distributions. Neither may be empty. */
  distance(first: Counts, second: Counts): number {
    if (this.ordered.length !== this.size) this.order();
    const { ordered, gaps } = this;
    let firstTotal = 0;
    let secondTotal = 0;
    for (let index = 0; index < ordered.length; index++) {
      firstTotal += first[ordered[index]];
      secondTotal += second[ordered[index]];
    }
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

  private slotOf(value: number): number {
    const { values, slots } = this;
    let slot = (Math.imul((value * 65_536) | 0, 0x9e3779b1) >>> Math.clz32(slots.length - 1)) | 0;
    while (values[slot] !== value && slots[slot] > 0) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  private add(value: number): number {
    const { values, slots } = this;
    if (2 * ++this.size > slots.length) {
      this.values = new Float64Array(4 * slots.length);
      this.slots = new Int32Array(4 * slots.length);
      for (let slot = 0; slot < slots.length; slot++) if (slots[slot] > 0) this.keep(values[slot], slots[slot] - 1);
    }
    return this.keep(value, this.cells.claim(1));
  }

  private keep(value: number, cell: number): number {
    const slot = this.slotOf(value);
    this.values[slot] = value;
    this.slots[slot] = cell + 1;
    return cell;
  }

  private order(): void {
    const values = this.values.filter((_, slot) => this.slots[slot] > 0).sort();
    const scaled = values.map(this.scale);
    this.ordered = new Int32Array(values.map((value) => this.cellOf(value)));
    this.gaps = scaled.slice(1).map((value, index) => value - scaled[index]);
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
