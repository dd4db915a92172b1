import { LABEL_CLASSES } from "../../../transcripts/labels.ts";
import { Linear } from "./linear.ts";
import type { Layer } from "./weights.ts";

const NEP = LABEL_CLASSES.nep.length;
const SCORED = NEP + LABEL_CLASSES.valence.length;
/** The newest turn's share of the running mean. */
const NEWEST = 0.25;

/**
 * "It has been three months" is small talk in one conversation, and part of the trouble in another. So a turn's scores
 * are shifted by how the network read the earlier turns. scripts/classifier/context.py is the same arithmetic.
 */
export class Context {
  private readonly layer: Linear;
  /** How far each class of NEP and valence was above even odds in the last turn, and then the running means of that. */
  private readonly memory = new Float64Array(2 * SCORED);
  private turns = 0;

  constructor(layer: Layer) {
    this.layer = new Linear(layer);
  }

  startConversation(): void {
    this.memory.fill(0);
    this.turns = 0;
  }

  /** Shifts the next turn's logits in place. The turn is remembered unshifted, so that no shift feeds on another. */
  shift(logits: Float32Array): void {
    const { layer, memory } = this;
    const shifts = layer.apply(memory);
    keepLeanings(logits, memory, 0, NEP);
    keepLeanings(logits, memory, NEP, SCORED);
    const share = this.turns++ === 0 ? 1 : NEWEST;
    for (let index = 0; index < SCORED; index++) {
      memory[SCORED + index] += share * (memory[index] - memory[SCORED + index]);
    }
    for (let index = 0; index < layer.size; index++) logits[index] += shifts[index];
  }
}

/** A softmax, less even odds, which a first turn therefore remembers. */
function keepLeanings(logits: Float32Array, memory: Float64Array, start: number, end: number): void {
  let total = 0;
  for (let index = start; index < end; index++) {
    memory[index] = Math.exp(logits[index] - logits[start]);
    total += memory[index];
  }
  for (let index = start; index < end; index++) memory[index] = memory[index] / total - 1 / (end - start);
}
