import type { ScannedText } from "../../../text/scan.ts";
import { perWord, type Words } from "../../../text/vocabulary.ts";
import { Kernels } from "./kernels.ts";
import { MOST_SIGNS, promptEnding, signsIn } from "./signs.ts";
import type { Weights } from "./weights.ts";
import { WordRows } from "./word-rows.ts";

/** Whether a sentence is the first, whether it is the last, its length, and the turn's. */
const SHAPE_INPUTS = 4;
/** They are whole numbers of these parts of 1, as the peaks are. */
const SHAPE_STEPS = 256;
const MOST_PEAK = 2 ** 15;
/** A turn of more tokens speaks for itself, and is read without the therapist's words. */
const LONGEST_PROMPTED = 24;
/** Of a longer turn, the rest is not read. It is about an hour of speech. */
const MOST_WORDS = 10_000;
const MOST_ATTENTION = 20;
/** Room for the layers and the tokens. */
const WORKING_BYTES = 2 ** 21;
const LINEAR = Number.NEGATIVE_INFINITY;

/**
 * builtin-2's network; scripts/classifier/student.py is the same arithmetic. A turn's tokens are its words, a mark after
 * each sentence, and then its signs. Filters read three tokens at a time and keep their peak in each sentence, and a
 * layer turns the peaks into the sentence's units. Two weighted means of the units, their maxima and a summary of the
 * therapist's last words pass through one more layer to the classes.
 */
export class Network2 {
  private readonly kernels: Kernels;
  private readonly wordRows: WordRows;
  private readonly filters: number;
  /** The address of the terms of a row of the vocabulary, and of each word. */
  private readonly termsAt: (row: number) => number;
  private readonly termsOf: (text: Words) => Int32Array;
  private readonly tokens: Int32Array;
  private readonly peaks: Int16Array;
  private readonly units: Float32Array;
  private readonly attention: Float32Array;
  private readonly summary: Float32Array;
  private readonly output: Float32Array;
  private readonly layers: Record<"sentence" | "attention" | "prompt" | "turn" | "classes", () => void>;

  constructor(weights: Weights) {
    const sizeOf = (layer: string): number => weights.floats(`${layer}.bias`).length;
    const kernels = new Kernels(2 * weights.vocabulary.length * sizeOf("filters") + WORKING_BYTES);
    const floats = (length: number): Float32Array => kernels.array(Float32Array, length);
    this.kernels = kernels;
    this.wordRows = new WordRows(weights.vocabulary);
    this.filters = sizeOf("filters") / 3;
    this.termsAt = termTable(weights, kernels);
    this.termsOf = perWord((spelling) => this.termsAt(this.wordRows.rowOf(spelling)));
    this.tokens = kernels.array(Int32Array, 2 * MOST_WORDS + MOST_SIGNS + 2);
    this.peaks = kernels.array(Int16Array, this.filters + SHAPE_INPUTS);
    this.units = floats(sizeOf("sentence"));
    this.attention = floats(16);
    this.summary = floats(3 * this.units.length + sizeOf("prompt"));
    this.output = floats(32);
    const hidden = floats(sizeOf("turn"));
    const asked = this.summary.subarray(3 * this.units.length);
    const { weight, bias } = weights.layer("sentence");
    const stepped = weight.map((each, index) => (index % this.peaks.length < this.filters ? each : each / SHAPE_STEPS));
    this.layers = {
      sentence: kernels.wholeLayer({ weight: stepped, bias }, this.peaks, this.units, 0, MOST_PEAK),
      attention: kernels.layer(weights.layer("attention"), this.units, this.attention, LINEAR),
      prompt: kernels.wholeLayer(weights.layer("prompt"), this.peaks.subarray(0, this.filters), asked, 0, MOST_PEAK),
      turn: kernels.layer(weights.layer("turn"), this.summary, hidden, 0),
      classes: kernels.layer(weights.layer("classes"), hidden, this.output, LINEAR),
    };
  }

  /**
   * Scores for the classes of NEP, valence and emotion, then the alarm's, then padding, in an array that the next call
   * reuses. Null if the turn says nothing.
   */
  logits(turn: ScannedText, prompt: string | undefined): Float32Array | null {
    const signs = signsIn(turn.text);
    if (turn.words.length === 0 && signs.every((sign) => /^[.!?]/.test(sign))) return null;
    const lengths = this.tokenise(turn, signs);
    const total = sumOf(lengths);
    this.summarise(lengths, total);

    const asked = prompt && total <= LONGEST_PROMPTED ? promptEnding(prompt) : undefined;
    if (asked?.words.length) {
      this.pool(0, sumOf(this.tokenise(asked, [])));
      this.layers.prompt();
    }
    this.layers.turn();
    this.layers.classes();
    return this.output;
  }

  /** Fills `tokens`, with an edge at each end, and gives each sentence's number of tokens. */
  private tokenise(text: ScannedText, signs: readonly string[]): number[] {
    const { words, sentences } = text;
    const { tokens, wordRows, termsAt } = this;
    const terms = this.termsOf(text);
    const lengths: number[] = [];
    let count = 0;
    let index = 0;
    tokens[count++] = termsAt(wordRows.start);
    for (const { end, mark } of sentences.length > 0 ? sentences : ([{ end: 0, mark: "" }] as const)) {
      const stop = Math.min(end, MOST_WORDS);
      lengths.push(stop - index + 1);
      while (index < stop) tokens[count++] = terms[words[index++]];
      tokens[count++] = termsAt(wordRows.ends[mark]);
      if (stop === MOST_WORDS) break;
    }
    for (const sign of signs) tokens[count++] = termsAt(wordRows.rowOf(sign));
    lengths[lengths.length - 1] += signs.length;
    tokens[count] = tokens[0];
    return lengths;
  }

  private pool(first: number, windows: number): void {
    this.kernels.pool(this.tokens.byteOffset + 4 * first, windows, this.peaks.byteOffset, this.filters);
  }

  private summarise(lengths: readonly number[], total: number): void {
    const { filters, peaks, units, attention, summary } = this;
    const [size, unitsAt, summaryAt] = [units.length, units.byteOffset, summary.byteOffset];
    summary.fill(0);
    peaks[filters + 3] = lengthInput(total);
    let firstTotal = 0;
    let secondTotal = 0;
    let start = 0;
    for (const length of lengths) {
      this.pool(start, length);
      peaks[filters] = start === 0 ? SHAPE_STEPS : 0;
      peaks[filters + 1] = start + length === total ? SHAPE_STEPS : 0;
      peaks[filters + 2] = lengthInput(length);
      this.layers.sentence();
      this.layers.attention();
      const first = weightOf(attention[0]);
      const second = weightOf(attention[1]);
      this.kernels.gather(unitsAt, size, summaryAt, first, second);
      firstTotal += first;
      secondTotal += second;
      start += length;
    }
    for (let unit = 0; unit < size; unit++) {
      summary[unit] /= firstTotal;
      summary[size + unit] /= secondTotal;
    }
  }
}

/**
 * A filter's response is a sum of one term from each token in its window. So a token's terms are worked out once, when
 * it is first met, and after that a response costs two additions. The weights are scaled so that terms fit 16 bits.
 */
function termTable(weights: Weights, kernels: Kernels): (row: number) => number {
  const { vocabulary, vectors, vectorScales } = weights;
  const filters = weights.layer("filters");
  const vector = kernels.array(Int16Array, vectors.length / vocabulary.length);
  const exact = kernels.array(Float32Array, filters.bias.length);
  const apply = kernels.wholeLayer(filters, vector, exact, LINEAR, 2 ** 7);
  const terms = kernels.array(Int16Array, vocabulary.length * exact.length);
  const addresses = new Int32Array(vocabulary.length);
  let used = 0;
  const prepare = (row: number): number => {
    vector.set(vectors.subarray(row * vector.length, (row + 1) * vector.length));
    apply(vectorScales[row]);
    addresses[row] = terms.byteOffset + 2 * used;
    // Several times faster than `set`, between arrays of two types.
    for (let index = 0; index < exact.length; index++) terms[used + index] = exact[index];
    used += exact.length;
    return addresses[row];
  };
  return (row) => addresses[row] || prepare(row);
}

function lengthInput(tokens: number): number {
  return Math.round((SHAPE_STEPS * Math.log(tokens)) / 2);
}

function weightOf(attention: number): number {
  return Math.exp(Math.max(-MOST_ATTENTION, Math.min(MOST_ATTENTION, attention)));
}

function sumOf(lengths: readonly number[]): number {
  return lengths.reduce((sum, length) => sum + length, 0);
}
