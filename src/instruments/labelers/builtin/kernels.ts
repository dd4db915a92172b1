import { readFileSync } from "node:fs";
import { shippedPath } from "../../../io/installation.ts";
import type { Layer } from "./weights.ts";

const PAGE_BYTES = 65_536;
/** `dense` works out this many outputs together. */
const BLOCK = 16;
/** Where `dense` lists its inputs, of which a layer may have 1,023. */
const LIST_BYTES = 4096;
const MOST_WEIGHT = 2 ** 15 - 1;

/** The loops in kernels.wat, and the memory that they work in. Its size is fixed, so views of it stay valid. */
export class Kernels {
  readonly pool: (tokens: number, windows: number, output: number, filters: number) => void;
  readonly gather: (units: number, size: number, summary: number, first: number, second: number) => void;
  private readonly dense: (...addressesAndSizes: number[]) => void;
  private readonly wholeDense: (...addressesAndSizes: number[]) => void;
  private readonly buffer: ArrayBuffer;
  private used = LIST_BYTES;

  /** The system gives memory only to the parts that are written. */
  constructor(bytes: number) {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const module = new WebAssembly.Module(readFileSync(shippedPath("corpora/classifier/kernels.wasm")));
    const { exports } = new WebAssembly.Instance(module, { network: { memory } });
    this.pool = exports.pool as Kernels["pool"];
    this.dense = exports.dense as Kernels["dense"];
    this.gather = exports.gather as Kernels["gather"];
    this.wholeDense = exports.wholeDense as Kernels["wholeDense"];
    this.buffer = memory.buffer;
  }

  /** An array of zeros in that memory. Its `byteOffset` is its address. */
  array<View extends ArrayBufferView>(
    Type: new (buffer: ArrayBuffer, address: number, length: number) => View,
    length: number,
  ): View {
    const view = new Type(this.buffer, this.used, length);
    this.used += Math.ceil(view.byteLength / 64) * 64;
    return view;
  }

  /** A function that sets `output`, whose length is a multiple of 16, to `max(floor, weight · input + bias)`. */
  layer({ weight, bias }: Layer, input: Float32Array, output: Float32Array, floor: number): () => void {
    const [inputs, outputs] = [input.length, output.length];
    const blocks = this.array(Float32Array, outputs * (inputs + 1));
    for (let row = 0; row < bias.length; row++) {
      const first = (row - (row % BLOCK)) * (inputs + 1) + (row % BLOCK);
      blocks[first] = bias[row];
      for (let column = 0; column < inputs; column++) {
        blocks[first + (column + 1) * BLOCK] = weight[row * inputs + column];
      }
    }
    const [weights, from, to] = [blocks.byteOffset, input.byteOffset, output.byteOffset];
    const { dense } = this;
    return () => dense(weights, from, inputs, to, outputs, floor);
  }

  /**
   * The same, three times as fast, for an even number of whole inputs of at most `mostInput` in size, which are to be
   * multiplied by `gain`. Each output's weights are rounded as finely as lets its sum fit 32 bits.
   */
  wholeLayer(
    { weight, bias }: Layer,
    input: Int16Array,
    output: Float32Array,
    floor: number,
    mostInput: number,
  ): (gain?: number) => void {
    const [inputs, outputs] = [input.length, output.length];
    const stride = 2 + inputs / 2;
    const blocks = this.array(Float32Array, outputs * stride);
    const halves = new Int16Array(this.buffer, blocks.byteOffset, 2 * blocks.length);
    for (let row = 0; row < bias.length; row++) {
      const own = weight.subarray(row * inputs, (row + 1) * inputs);
      const first = (row - (row % BLOCK)) * stride + (row % BLOCK);
      const scale = scaleOf(own, mostInput);
      blocks[first] = scale;
      blocks[first + BLOCK] = bias[row];
      for (let column = 0; column < inputs; column++) {
        halves[2 * (first + (2 + (column >> 1)) * BLOCK) + (column & 1)] = Math.round(own[column] / scale);
      }
    }
    const [weights, from, to] = [blocks.byteOffset, input.byteOffset, output.byteOffset];
    const { wholeDense } = this;
    return (gain = 1) => wholeDense(weights, from, inputs, to, outputs, floor, gain);
  }
}

/** What one step of a rounded weight is worth. Rounding may add up to a step to each. */
function scaleOf(weights: Float32Array, mostInput: number): number {
  let largest = 0;
  let total = 0;
  for (let index = 0; index < weights.length; index++) {
    largest = Math.max(largest, Math.abs(weights[index]));
    total += Math.abs(weights[index]);
  }
  return Math.max(largest / MOST_WEIGHT, total / (2 ** 31 / mostInput - weights.length));
}
