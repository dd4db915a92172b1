import type { Layer } from "./weights.ts";

/** Outputs worked out together: they share each load of the input, and their additions do not wait on one another. */
const BLOCK = 8;

/** A linear layer, with its weights laid out in the order in which they are read. */
export class Linear {
  readonly size: number;
  /** `size` values, then zeros up to a whole block. */
  private readonly output: Float64Array;
  private readonly bias: Float64Array;
  private readonly weights: Float64Array;

  constructor({ weight, bias }: Layer) {
    const width = weight.length / bias.length;
    this.size = bias.length;
    this.output = new Float64Array(Math.ceil(bias.length / BLOCK) * BLOCK);
    this.bias = new Float64Array(this.output.length);
    this.bias.set(bias);
    this.weights = new Float64Array(this.output.length * width);
    for (let row = 0; row < bias.length; row++) {
      const first = (row - (row % BLOCK)) * width + (row % BLOCK);
      for (let column = 0; column < width; column++)
        this.weights[first + column * BLOCK] = weight[row * width + column];
    }
  }

  /** `weight · input + bias`, in an array that the next call overwrites. */
  apply(input: Float64Array): Float64Array {
    const { weights, bias, output } = this;
    let at = 0;
    for (let row = 0; row < output.length; row += BLOCK) {
      let sum0 = bias[row];
      let sum1 = bias[row + 1];
      let sum2 = bias[row + 2];
      let sum3 = bias[row + 3];
      let sum4 = bias[row + 4];
      let sum5 = bias[row + 5];
      let sum6 = bias[row + 6];
      let sum7 = bias[row + 7];
      // `| 0` spares V8 a check for overflow on each index.
      for (let column = 0; column < input.length; column++, at = (at + BLOCK) | 0) {
        const value = input[column];
        sum0 += value * weights[at];
        sum1 += value * weights[(at + 1) | 0];
        sum2 += value * weights[(at + 2) | 0];
        sum3 += value * weights[(at + 3) | 0];
        sum4 += value * weights[(at + 4) | 0];
        sum5 += value * weights[(at + 5) | 0];
        sum6 += value * weights[(at + 6) | 0];
        sum7 += value * weights[(at + 7) | 0];
      }
      output[row] = sum0;
      output[row + 1] = sum1;
      output[row + 2] = sum2;
      output[row + 3] = sum3;
      output[row + 4] = sum4;
      output[row + 5] = sum5;
      output[row + 6] = sum6;
      output[row + 7] = sum7;
    }
    return output;
  }
}
