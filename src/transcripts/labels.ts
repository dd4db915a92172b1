/** Narrative-emotion process markers (Angus et al., 2017), with PSI-Bench's fourth class. */
export const NEP_CLASSES = ["problem", "transition", "change", "filler"] as const;
export const VALENCE_CLASSES = ["negative", "neutral", "positive"] as const;

export type Nep = (typeof NEP_CLASSES)[number];
export type Valence = (typeof VALENCE_CLASSES)[number];

/** A label that is absent is unknown, and is counted as such. */
export interface TurnLabels {
  nep?: Nep;
  valence?: Valence;
}

export type LabelKind = keyof TurnLabels;
export const LABEL_CLASSES = { nep: NEP_CLASSES, valence: VALENCE_CLASSES } as const;
export const LABEL_KINDS: readonly LabelKind[] = ["nep", "valence"];

/** Past this share of turns that an LLM failed to label, what rests on the labels is withheld. */
export const MOST_UNLABELLED = 0.05;
