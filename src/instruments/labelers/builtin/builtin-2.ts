import { LABEL_SETS, type TurnLabels } from "../../../transcripts/labels.ts";
import type { Labeler } from "../labeler.ts";
import { Context } from "./context.ts";
import { statesSuicidalIntent } from "./intent.ts";
import { Network2 } from "./network-2.ts";
import { likeliest, shippedWeights, type Weights } from "./weights.ts";

let loaded: Labeler["label"] | undefined;

/** The offline classifier that also reads emoji, the therapist's question and earlier turns. docs/model-card.md describes it. */
export const builtin2: Labeler = {
  version: "builtin-2",
  labelSets: ["nep", "valence", "emotion"],
  accuracy:
    "Against a language model's labels, not clinicians', its Cohen's kappa is 0.68 for narrative-emotion process and " +
    "0.71 for valence on 2,280 held-out turns of the sources that it was trained on, and 0.68 and 0.70 on 2,121 turns " +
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
  const context = new Context(weights.layer("context"));
  return (turns) => {
    context.startConversation();
    return turns.map(({ scanned, prompt }): TurnLabels => {
      const logits = network.logits(scanned, prompt);
      // "..." or "*sighs*" says nothing, which is what these classes mean.
      if (!logits) return { nep: "filler", valence: "neutral", emotion: "none" };
      const alone = labelsOf(logits);
      context.shift(logits);
      if (alone.nep === "problem" && alone.valence === "negative") return alone;
      if (logits[ALARM] > 0 || statesSuicidalIntent(scanned))
        return { nep: "problem", valence: "negative", emotion: "sadness" };
      // Earlier turns settle doubtful cases. They hide no sudden recovery, and above, no relapse.
      return alone.nep === "change" ? alone : labelsOf(logits);
    });
  };
}

function labelsOf(logits: Float32Array): TurnLabels {
  return {
    nep: likeliest(NEP, logits, 0),
    valence: likeliest(VALENCE, logits, NEP.length),
    emotion: likeliest(EMOTION, logits, NEP.length + VALENCE.length),
  };
}
