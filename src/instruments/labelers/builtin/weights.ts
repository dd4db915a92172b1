import { readFileSync } from "node:fs";
import { PsifiError } from "../../../io/errors.ts";
import { shippedPath } from "../../../io/installation.ts";

/** A linear layer. `weight` has a row of inputs for each output. */
export interface Layer {
  weight: Float32Array;
  bias: Float32Array;
}

/** A built-in classifier's arrays, by the names that scripts/classifier/weights.py gave them. */
export interface Weights {
  vocabulary: string[];
  /** A row for each word of the vocabulary, to be multiplied by its entry in `vectorScales`. */
  vectors: Int8Array;
  vectorScales: Float32Array;
  bytes(name: string): Int8Array;
  floats(name: string): Float32Array;
  layer(name: string): Layer;
}

const HEADER_START = 8;

export function shippedWeights(version: 1 | 2): Weights {
  return readWeights(shippedPath(`corpora/classifier/builtin-${version}.safetensors`), version);
}

export function readWeights(path: string, version: 1 | 2): Weights {
  try {
    return parseWeights(readFileSync(path), `psifi-classifier-${version}`);
  } catch (cause) {
    const fix = "Reinstall psifi, or choose another --labeler.";
    throw new PsifiError(`${path}: cannot read the classifier's weights (${(cause as Error).message}). ${fix}`);
  }
}

/** A safetensors file is the length of a JSON header, that header, and the arrays at the offsets that it gives. */
function parseWeights(file: Buffer, expectedFormat: string): Weights {
  const dataStart = HEADER_START + file.readUInt32LE(0);
  const { __metadata__, ...arrays } = JSON.parse(file.toString("utf8", HEADER_START, dataStart));
  const { format, vocabulary } = __metadata__;
  if (format !== expectedFormat) throw new Error(`the format is ${format}, not ${expectedFormat}`);
  if (Object.keys(arrays).some((name) => dataStart + arrays[name].data_offsets[1] > file.length)) {
    throw new Error("the file is cut short");
  }

  const bytes = (name: string): Int8Array => {
    const [start, end] = arrays[name].data_offsets;
    return new Int8Array(file.buffer, file.byteOffset + dataStart + start, end - start);
  };
  const floats = (name: string): Float32Array => new Float32Array(bytes(name).slice().buffer);
  return {
    vocabulary: vocabulary.split(" "),
    vectors: bytes("vectors"),
    vectorScales: floats("vectorScales"),
    bytes,
    floats,
    layer: (name) => ({ weight: floats(`${name}.weight`), bias: floats(`${name}.bias`) }),
  };
}

/** The class with the highest score, where the classes' scores begin at `logits[start]`. */
export function likeliest<Class>(classes: readonly Class[], logits: ArrayLike<number>, start: number): Class {
  let best = 0;
  for (let index = 1; index < classes.length; index++) {
    if (logits[start + index] > logits[start + best]) best = index;
  }
  return classes[best];
}
