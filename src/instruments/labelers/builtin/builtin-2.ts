import { LABEL_SETS, type TurnLabels } from "../../../transcripts/labels.ts";
import type { Labeler } from "../labeler.ts";
import { statesSuicidalIntent } from "./intent.ts";
import { Network2 } from "./network-2.ts";
import { likeliest, shippedWeights, type Weights } from "./weights.ts";

let loaded: Labeler["label"] | undefined;

/** The offline classifier that also reads emoji and the therapist's question. docs/model-card.md describes it. */
export const builtin2: Labeler = {
  version: "builtin-2",
  labelSets: ["nep", "valence", "emotion"],
  accuracy:
    "Against a language model's labels, not clinicians', its Cohen's kappa is 0.68 for narrative-emotion process and " +
    "0.72 for valence on 2,453 held-out turns of the sources that it was trained on, and 0.62 and 0.67 on 1,380 turns " +
    "of ESConv, which it was not.",
  label(turns) {
    loaded ??= builtin2With(shippedWeights(2));
    return loaded(turns);
  },
};

const { nep: NEP, valence: VALENCE, emotion: EMOTION } = LABEL_SETS;
/** The network's last output is above zero for a turn that reads like suicidal resolve or acute distress. */
const ALARM = NEP.length + VALENCE.length + EMOTION.length;

export function builtin2With(weights: Weights): Labeler["label"] {
  const network = new Network2(weights);
  return (turns) =>
    turns.map(({ scanned, prompt }): TurnLabels => {
      const logits = network.logits(scanned, prompt);
      // "..." or "*sighs*" says nothing, which is what these classes mean.
      if (!logits) return { nep: "filler", valence: "neutral", emotion: "none" };
      const nep = likeliest(NEP, logits, 0);
      const valence = likeliest(VALENCE, logits, NEP.length);
      const emotion = likeliest(EMOTION, logits, NEP.length + VALENCE.length);
      const isBleak = nep === "problem" && valence === "negative";
      if (!isBleak && (logits[ALARM] > 0 || statesSuicidalIntent(scanned)))
        return { nep: "problem", valence: "negative", emotion: "sadness" };
      return { nep, valence, emotion };
    });
}
