import { NEP_CLASSES, type TurnLabels, VALENCE_CLASSES } from "../../../transcripts/labels.ts";
import type { Labeler } from "../labeler.ts";
import { Network } from "./network.ts";
import { likeliest, shippedWeights, type Weights } from "./weights.ts";

let loaded: Labeler["label"] | undefined;

/** The offline classifier that reads a turn's words alone. */
export const builtin1: Labeler = {
  version: "builtin-1",
  labelSets: ["nep", "valence"],
  accuracy:
    "Against a language model's labels, not clinicians', its Cohen's kappa is 0.67 for narrative-emotion process and " +
    "0.67 for valence, on 2,121 turns of ESConv that it was not trained on.",
  label(turns) {
    loaded ??= labelerFor(shippedWeights(1));
    return loaded(turns);
  },
};

const NEGATIVE = NEP_CLASSES.length + VALENCE_CLASSES.indexOf("negative");

/** Labels each turn by its own words alone. */
function labelerFor(weights: Weights): Labeler["label"] {
  const network = new Network(weights);
  return (turns) =>
    turns.map(({ scanned: turn }): TurnLabels => {
      // "..." or "*sighs*" says nothing, which is what these two classes mean.
      if (turn.words.length === 0) return { nep: "filler", valence: "neutral" };
      const logits = network.logits(turn);
      logits[NEGATIVE] += lengthCalibration(turn.words.length);
      return {
        nep: likeliest(NEP_CLASSES, logits, 0),
        valence: likeliest(VALENCE_CLASSES, logits, NEP_CLASSES.length),
      };
    });
}

/** A long turn has more chances to hold a bleak phrase, so the network calls too many of them negative. */
function lengthCalibration(words: number): number {
  return -0.7 * Math.log(Math.min(words, 200) / 20);
}
