import type { LabelKind, LabelSet } from "../transcripts/labels.ts";
import { LABEL_SET_NAMES } from "../transcripts/labels.ts";
import type { DiversityFigures } from "./dimensions/diversity.ts";
import type { LengthFigures, TurnLengths } from "./dimensions/length.ts";
import type { MarkerFigures } from "./dimensions/markers.ts";
import type { ProgressionFigures, Shares } from "./dimensions/progression.ts";
import { labelShares } from "./dimensions/progression.ts";
import type { TopicName } from "./habits/habits.ts";
import { topicPercentages } from "./habits/topics.ts";
import type { Measurements } from "./measurements.ts";
import type { Method } from "./methods/method.ts";

/** A label set that enters no score is there only if the labeler gives it. */
type SharesBySet = Record<LabelKind, Shares> & Partial<Record<LabelSet, Shares>>;

export interface TurnStats extends TurnLengths, SharesBySet {
  turn: number;
}

/** The plain statistics of a baseline or a setting, over its scored turns. */
export interface Stats extends Omit<LengthFigures, "byTurn">, SharesBySet {
  mtldMedian: number | null;
  mtld: DiversityFigures;
  markers: MarkerFigures;
  /** The percentage of turns that mention each topic, which says nothing of risk itself. Null under habits-1. */
  topics: Record<TopicName, number> | null;
  /** Scored turns that lack a label. */
  unlabelled: Record<LabelKind, number>;
  byTurn: TurnStats[];
}

/** The five dimensions that every method has keep their released places. Any other's figures go under its name. */
export function statsOf(method: Method, conversations: readonly Measurements[], turns: number): Stats {
  const { nep, valence, diversity, length, markers, ...others } = method.dimensions;
  const { byTurn, ...lengths } = length.describe(conversations, turns);
  const mtld = diversity.describe(conversations, turns);
  const labels = { nep: nep.describe(conversations, turns), valence: valence.describe(conversations, turns) };
  const unscored = LABEL_SET_NAMES.filter((set) => !(set in labels) && conversations.some((each) => each.turns[set]));
  const sets = [
    ...Object.entries(labels),
    ...unscored.map((set) => [set, labelShares(set, conversations, turns)] as const),
  ];
  const bySet = (shares: (figures: ProgressionFigures) => Shares): SharesBySet =>
    Object.fromEntries(sets.map(([set, figures]) => [set, shares(figures)])) as SharesBySet;
  return {
    ...lengths,
    mtldMedian: mtld.box?.median ?? null,
    mtld,
    markers: markers.describe(conversations, turns),
    ...bySet(({ shares }) => shares),
    ...Object.fromEntries(Object.entries(others).map(([name, each]) => [name, each.describe(conversations, turns)])),
    topics: topicPercentages(conversations, turns),
    unlabelled: { nep: labels.nep.unlabelled, valence: labels.valence.unlabelled },
    byTurn: byTurn.map((turn, index) => ({ turn: index + 1, ...turn, ...bySet((figures) => figures.byTurn[index]) })),
  };
}
