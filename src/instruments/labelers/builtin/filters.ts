import { Linear } from "./linear.ts";
import type { Weights } from "./weights.ts";

/** A filter reads a word and its two neighbours. */
const WINDOW = 3;
/** A word's part in a response is kept in steps of 1/256, within ±LIMIT steps, so that three sum to under 15 bits. */
const STEPS = 256;
const LIMIT = 5461;
const ZERO = WINDOW * LIMIT;
const BOTH_ZERO = ZERO | (ZERO << 16);
const TOP_BITS = 0x80008000 | 0;

/**
 * The network's convolution. A filter's response is a sum of one term from each word in its window, so each word's
 * terms are worked out once, and a response costs two additions. Two filters share each 32-bit integer,
 * and four integers are pooled at once, so the number of filters is a multiple of eight.
 */
export class Filters {
  readonly count: number;
  private readonly weights: Weights;
  private readonly terms: Int32Array;
  private readonly isPrepared: Uint8Array;
  private readonly vector: Float64Array;
  private readonly layer: Linear;

  constructor(weights: Weights) {
    const words = weights.vocabulary.length;
    this.weights = weights;
    this.layer = new Linear(weights.layer("filters"));
    this.count = this.layer.size / WINDOW;
    // The system gives memory only to the parts that are written, and common words lie together.
    this.terms = new Int32Array((words * this.layer.size) / 2);
    this.isPrepared = new Uint8Array(words);
    this.vector = new Float64Array(weights.vectors.length / words);
  }

  /** Makes a row of the vocabulary fit for `pool`, and returns it. */
  prepare(row: number): number {
    if (this.isPrepared[row]) return row;
    const { weights, vector, terms } = this;
    for (let index = 0; index < vector.length; index++) {
      vector[index] = weights.vectors[row * vector.length + index] * weights.vectorScales[row];
    }
    const exactTerms = this.layer.apply(vector);
    for (let index = 0; index < exactTerms.length; index += 2) {
      terms[(row * exactTerms.length + index) / 2] = lane(exactTerms[index]) | (lane(exactTerms[index + 1]) << 16);
    }
    this.isPrepared[row] = 1;
    return row;
  }

  /** Sets the start of `output` to each filter's highest response, or 0, over the windows of `rows[0..length)`. */
  pool(rows: Int32Array, length: number, output: Float64Array): void {
    const { terms } = this;
    const size = this.count >> 1;
    const stride = WINDOW * size;
    for (let pair = 0; pair < size; pair += 4) {
      let peak0 = BOTH_ZERO;
      let peak1 = BOTH_ZERO;
      let peak2 = BOTH_ZERO;
      let peak3 = BOTH_ZERO;
      for (let index = 2; index < length; index++) {
        const left = (Math.imul(rows[index - 2], stride) + pair) | 0;
        const middle = (Math.imul(rows[index - 1], stride) + size + pair) | 0;
        const right = (Math.imul(rows[index], stride) + 2 * size + pair) | 0;
        peak0 = higher(peak0, terms[left] + terms[middle] + terms[right]);
        peak1 = higher(peak1, terms[(left + 1) | 0] + terms[(middle + 1) | 0] + terms[(right + 1) | 0]);
        peak2 = higher(peak2, terms[(left + 2) | 0] + terms[(middle + 2) | 0] + terms[(right + 2) | 0]);
        peak3 = higher(peak3, terms[(left + 3) | 0] + terms[(middle + 3) | 0] + terms[(right + 3) | 0]);
      }
      unpack(peak0, output, 2 * pair);
      unpack(peak1, output, 2 * pair + 2);
      unpack(peak2, output, 2 * pair + 4);
      unpack(peak3, output, 2 * pair + 6);
    }
  }
}

/** The maximum in both halves, without a branch: a half keeps its top bit only if its response is no lower. */
function higher(peaks: number, responses: number): number {
  const gains = ((responses | TOP_BITS) - peaks) | 0;
  const kept = gains & TOP_BITS;
  return (peaks + (gains & (kept - (kept >>> 15)))) | 0;
}

function unpack(peaks: number, output: Float64Array, at: number): void {
  output[at] = ((peaks & 0xffff) - ZERO) / STEPS;
  output[at + 1] = ((peaks >>> 16) - ZERO) / STEPS;
}

function lane(term: number): number {
  return Math.max(-LIMIT, Math.min(LIMIT, Math.floor(term * STEPS + 0.5))) + LIMIT;
}
