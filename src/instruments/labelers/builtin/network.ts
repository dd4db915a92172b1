import type { ScannedText } from "../../../text/scan.ts";
import { perWord, type Words } from "../../../text/vocabulary.ts";
import { NEP_CLASSES, VALENCE_CLASSES } from "../../../transcripts/labels.ts";
import { Filters } from "./filters.ts";
import { Linear } from "./linear.ts";
import type { Weights } from "./weights.ts";
import { WordRows } from "./word-rows.ts";

const CLASSES = NEP_CLASSES.length + VALENCE_CLASSES.length;
/** Whether a sentence is the first, whether it is the last, its length, and the turn's. */
const SHAPE_INPUTS = 4;
const MOST_ATTENTION = 20;

/**
 * builtin-1's network. Three-word filters, max-pooled in each sentence; sentences vote by attention; word pairs add a linear term.
 * Buffers are reused, so that a turn allocates nothing.
 */
export class Network {
  /** A row of class scores for each hash of a word pair, to be multiplied by `pairScale`. */
  private readonly pairs: Int8Array;
  private readonly pairScale: number;
  private readonly filters: Filters;
  private readonly sentence: Linear;
  private readonly votes: Linear;
  private readonly turn: Linear;
  private readonly wordRows: WordRows;
  private readonly rowsOf: (text: Words) => Int32Array;
  private readonly pairShift: number;
  private readonly inputs: Float64Array;
  private readonly strongest: Float64Array;
  /** Each class's votes times their attention, then the total attention for NEP and for valence. */
  private readonly tally: Float64Array;
  private readonly pairSums = new Int32Array(CLASSES);
  private rows = new Int32Array(256);

  constructor(weights: Weights) {
    this.pairs = weights.bytes("pairs");
    this.pairScale = weights.floats("pairScale")[0];
    this.filters = new Filters(weights);
    this.sentence = new Linear(weights.layer("sentence"));
    this.votes = new Linear(weights.layer("votes"));
    this.turn = new Linear(weights.layer("turn"));
    this.wordRows = new WordRows(weights.vocabulary);
    for (const row of [this.wordRows.start, ...Object.values(this.wordRows.ends)]) this.filters.prepare(row);
    this.rowsOf = perWord((spelling) => this.filters.prepare(this.wordRows.rowOf(spelling)));
    this.pairShift = 32 - Math.log2(this.pairs.length / CLASSES);
    this.inputs = new Float64Array(this.filters.count + SHAPE_INPUTS);
    this.strongest = new Float64Array(this.sentence.size);
    this.tally = new Float64Array(this.votes.size);
  }

  /** For a turn that has words: scores for the NEP classes, the valence classes, then padding. Reused by the next call. */
  logits(turn: ScannedText): Float64Array {
    const { words, sentences } = turn;
    const rowOf = this.rowsOf(turn);
    const { filters, inputs, tally, pairSums } = this;
    this.strongest.fill(0);
    tally.fill(0);
    pairSums.fill(0);
    if (this.rows.length < words.length + 2) this.rows = new Int32Array(2 * words.length);
    const { rows } = this;
    rows[0] = this.wordRows.start;
    inputs[filters.count + 3] = Math.log(words.length) / 2;

    let start = 0;
    for (const { end, mark } of sentences) {
      let length = 1;
      for (let index = start; index < end; index++) rows[length++] = rowOf[words[index]];
      rows[length++] = this.wordRows.ends[mark];
      this.addPairs(length);
      filters.pool(rows, length, inputs);
      inputs[filters.count] = start === 0 ? 1 : 0;
      inputs[filters.count + 1] = end === words.length ? 1 : 0;
      inputs[filters.count + 2] = Math.log(end - start) / 2;
      this.addVotes();
      start = end;
    }

    const result = this.turn.apply(this.strongest);
    const pairScale = this.pairScale / Math.sqrt(words.length);
    for (let label = 0; label < CLASSES; label++) {
      const attention = tally[label < NEP_CLASSES.length ? CLASSES : CLASSES + 1];
      result[label] += tally[label] / attention + pairSums[label] * pairScale;
    }
    return result;
  }

  private addPairs(length: number): void {
    const { rows, pairSums, pairShift, pairs } = this;
    // One variable a class keeps the sums in registers.
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    let sum4 = 0;
    let sum5 = 0;
    let sum6 = 0;
    for (let index = 1; index + 1 < length; index++) {
      const hash = Math.imul(Math.imul(rows[index], 40503) + rows[index + 1], 0x9e3779b1);
      const at = (hash >>> pairShift) * CLASSES;
      sum0 += pairs[at];
      sum1 += pairs[at + 1];
      sum2 += pairs[at + 2];
      sum3 += pairs[at + 3];
      sum4 += pairs[at + 4];
      sum5 += pairs[at + 5];
      sum6 += pairs[at + 6];
    }
    pairSums[0] += sum0;
    pairSums[1] += sum1;
    pairSums[2] += sum2;
    pairSums[3] += sum3;
    pairSums[4] += sum4;
    pairSums[5] += sum5;
    pairSums[6] += sum6;
  }

  private addVotes(): void {
    const { strongest, tally } = this;
    const units = this.sentence.apply(this.inputs);
    for (let unit = 0; unit < units.length; unit++) {
      units[unit] = (units[unit] + Math.abs(units[unit])) / 2;
      if (units[unit] > strongest[unit]) strongest[unit] = units[unit];
    }
    const votes = this.votes.apply(units);
    const nep = attentionFor(votes[CLASSES]);
    const valence = attentionFor(votes[CLASSES + 1]);
    for (let label = 0; label < CLASSES; label++) {
      tally[label] += votes[label] * (label < NEP_CLASSES.length ? nep : valence);
    }
    tally[CLASSES] += nep;
    tally[CLASSES + 1] += valence;
  }
}

function attentionFor(score: number): number {
  return Math.exp(Math.max(-MOST_ATTENTION, Math.min(MOST_ATTENTION, score)));
}
