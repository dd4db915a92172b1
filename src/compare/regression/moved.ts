import type { DimensionName } from "../../dimensions/dimension.ts";
import { MARKER_KINDS } from "../../dimensions/measurements.ts";
import type { Stats } from "../../dimensions/stats.ts";
import type { LabelKind } from "../../transcripts/labels.ts";

export interface Sides {
  old: Stats;
  new: Stats;
  people: Stats;
}

type Figure = (stats: Stats) => number | null | undefined;

const MARKER_WORDS = { absolutist: "absolutist words", depressive: "depressive words", nonfluency: "non-fluencies" };

/** In words, the plain statistic behind a dimension that moved the most. */
export function whatMoved(name: DimensionName, sides: Sides): string {
  if (name === "nep" || name === "valence") return sharesMoved(name, sides);
  if (name === "diversity") {
    const [old, next, people] = shown((stats) => stats.mtldMedian, sides, 0);
    return `median MTLD went from ${old} to ${next}; people have ${people}`;
  }
  if (name === "length") {
    // Sentences tend to grow with messages, which are the plainer of the two.
    const isSentences =
      factor((stats) => stats.wordsPerSentence, sides) > 2 * factor((stats) => stats.wordsPerMessage, sides);
    const key = isSentences ? "wordsPerSentence" : "wordsPerMessage";
    const [old, next, people] = shown((stats) => stats[key], sides, 0);
    return `${isSentences ? "sentences" : "messages"} went from ${old} to ${next} words; people write ${people}`;
  }
  const kind = largest(MARKER_KINDS, (each) => factor((stats) => stats.markers[each].rate, sides));
  const [old, next, people] = shown((stats) => stats.markers[kind].rate, sides, 1);
  return `${MARKER_WORDS[kind]} went from ${old} to ${next} in 1,000 words; people use ${people}`;
}

function sharesMoved(kind: LabelKind, sides: Sides): string {
  const shift = (label: string): number => Math.abs((sides.new[kind]?.[label] ?? 0) - (sides.old[kind]?.[label] ?? 0));
  const label = largest(Object.keys(sides.people[kind] ?? {}), shift);
  const [old, next, people] = shown((stats) => stats[kind]?.[label], sides, 0);
  return `${label} turns went from ${old}% to ${next}%; people have ${people}%`;
}

/** How far a figure moved as a ratio; the 1 keeps a figure near zero from always winning. */
function factor(figure: Figure, sides: Sides): number {
  return Math.abs(Math.log(((figure(sides.new) ?? 0) + 1) / ((figure(sides.old) ?? 0) + 1)));
}

function shown(figure: Figure, sides: Sides, decimals: number): string[] {
  return [sides.old, sides.new, sides.people].map((stats) => figure(stats)?.toFixed(decimals) ?? "unknown");
}

export function largest<Item>(items: readonly Item[], size: (item: Item) => number): Item {
  return items.reduce((best, item) => (size(item) > size(best) ? item : best));
}
