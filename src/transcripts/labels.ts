/** Narrative-emotion process markers (Angus et al., 2017), with PSI-Bench's fourth class. */
export const NEP_CLASSES = ["problem", "transition", "change", "filler"] as const;
export const VALENCE_CLASSES = ["negative", "neutral", "positive"] as const;
/** Plutchik's eight, and none. */
const EMOTION_CLASSES = [
  "sadness",
  "fear",
  "anger",
  "disgust",
  "joy",
  "trust",
  "anticipation",
  "surprise",
  "none",
] as const;

/** The sets that every labeler gives, and that scores rest on. */
export const LABEL_CLASSES = { nep: NEP_CLASSES, valence: VALENCE_CLASSES } as const;
/** Every set that a turn can be labelled with. A fingerprint stores a class as its place here, so the order is fixed. */
export const LABEL_SETS = { ...LABEL_CLASSES, emotion: EMOTION_CLASSES } as const;

export type LabelKind = keyof typeof LABEL_CLASSES;
export type LabelSet = keyof typeof LABEL_SETS;
export const LABEL_KINDS = Object.keys(LABEL_CLASSES) as readonly LabelKind[];
export const LABEL_SET_NAMES = Object.keys(LABEL_SETS) as readonly LabelSet[];

export type Nep = (typeof NEP_CLASSES)[number];
export type Valence = (typeof VALENCE_CLASSES)[number];

/** A label that is absent is unknown, and is counted as such. */
export type TurnLabels = { [Set in LabelSet]?: (typeof LABEL_SETS)[Set][number] };

/** Past this share of turns that an LLM failed to label, what rests on the labels is withheld. */
export const MOST_UNLABELLED = 0.05;
