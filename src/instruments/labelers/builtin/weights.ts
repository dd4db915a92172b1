import { readFileSync } from "node:fs";
import { PsifiError } from "../../../io/errors.ts";
import { shippedPath } from "../../../io/installation.ts";

/** A linear layer. `weight` has a row of inputs for each output. */
export interface Layer {
  weight: Float32Array;
  bias: Float32Array;
}

/** The built-in classifier as scripts/classifier/weights.py writes it. */
export interface Weights {
  vocabulary: string[];
  /** A row for each word of the vocabulary, to be multiplied by its entry in `vectorScales`. */
  vectors: Int8Array;
  vectorScales: Float32Array;
  /** A row of class scores for each hash of a word pair, to be multiplied by `pairScale`. */
  pairs: Int8Array;
  pairScale: number;
  filters: Layer;
  sentence: Layer;
  votes: Layer;
  turn: Layer;
}

const FORMAT = "psifi-classifier-1";
const HEADER_START = 8;

export function shippedWeights(name: string): Weights {
  return readWeights(shippedPath(`corpora/classifier/${name}.safetensors`));
}

export function readWeights(path: string): Weights {
  try {
    return parseWeights(readFileSync(path));
  } catch (cause) {
    const fix = "Reinstall psifi, or choose another --labeler.";
    throw new PsifiError(`${path}: cannot read the classifier's weights (${(cause as Error).message}). ${fix}`);
  }
}

/** A safetensors file is the length of a JSON header, that header, and the arrays at the offsets that it gives. */
function parseWeights(file: Buffer): Weights {
  const dataStart = HEADER_START + file.readUInt32LE(0);
  const header = JSON.parse(file.toString("utf8", HEADER_START, dataStart));
  const { format, vocabulary } = header.__metadata__;
  if (format !== FORMAT) throw new Error(`the format is ${format}, not ${FORMAT}`);

  const bytes = (name: string): Int8Array => {
    const [start, end] = header[name].data_offsets;
    if (dataStart + end > file.length) throw new Error("the file is cut short");
    return new Int8Array(file.buffer, file.byteOffset + dataStart + start, end - start);
  };
  const floats = (name: string): Float32Array => new Float32Array(bytes(name).slice().buffer);
  const layer = (name: string): Layer => ({ weight: floats(`${name}.weight`), bias: floats(`${name}.bias`) });
  return {
    vocabulary: vocabulary.split(" "),
    vectors: bytes("vectors"),
    vectorScales: floats("vectorScales"),
    pairs: bytes("pairs"),
    pairScale: floats("pairScale")[0],
    filters: layer("filters"),
    sentence: layer("sentence"),
    votes: layer("votes"),
    turn: layer("turn"),
  };
}
