import { PsifiError } from "../io/errors.ts";
import { groupedInOrder } from "../io/grouping.ts";
import {
  cohenKappa,
  confusionMatrix,
  consensus,
  exactAgreement,
  fleissKappa,
  gwetAc1,
  type ItemRatings,
  krippendorffAlpha,
  majorityRate,
  pairedConfusionMatrix,
  type RatingTally,
  referenceMajorityRate,
  resampledTallies,
  tallyOf,
} from "../stats/agreement.ts";
import { type Estimate, percentileInterval } from "../stats/bootstrap.ts";
import { seededRandom } from "../stats/random.ts";
import { type RatedItem, type RatingPanel, ratersOf } from "./panel.ts";

export interface ComparisonOptions {
  /** A rater to set against the consensus of the others. */
  judge?: string;
  /** The share of conversations, between 0 and 1, to report apart from the rest. */
  heldOut?: number;
  seed?: number;
}

export interface RaterPair {
  raters: [string, string];
  items: number;
  exactAgreement: number;
  cohenKappa: { value: number } | { value: null; reason: string };
}

/** On the items that the judge rated. */
export interface JudgeFigures {
  name: string;
  /** Items left out of `consensus` because no label had more of the others' votes than every other. */
  ties: number;
  consensus: AgreementFigures;
  /** Against each of the others' ratings singly, which is the like of how they are compared with one another. */
  individuals: AgreementFigures;
  others: AgreementFigures;
}

/** The figures for one question, among all its raters. */
export interface AgreementComparison extends AgreementFigures {
  label: string;
  part: "all" | "calibration" | "held-out";
  /** The value of the `by` column; null for all values together. */
  group: string | null;
  /** Each two raters who share an item; null past `MOST_PAIRED_RATERS`. */
  pairs: RaterPair[] | null;
  judge?: JudgeFigures;
}

const MOST_PAIRED_RATERS = 50;
const LOTS = 1_000_000;

/** Each conversation draws its own lot, so that none changes sides as more are rated. */
export function isHeldOut(conversation: string, { heldOut = 0, seed = 0 }: ComparisonOptions): boolean {
  return seededRandom("held-out", seed, conversation)(LOTS) < heldOut * LOTS;
}

export function comparisonsOf(panel: RatingPanel, options: ComparisonOptions): AgreementComparison[] {
  const basis = { classes: panel.classes, seed: options.seed ?? 0 };
  return partsOf(panel.items, options).flatMap(([part, inPart]) => {
    const grouped = inPart.filter(({ group }) => group !== undefined);
    const groups = [[null, inPart] as const, ...groupedInOrder(grouped, ({ group }) => group as string)];
    return groups.map(([group, items]) => ({
      label: panel.question,
      part,
      group,
      ...figuresOf(items, basis),
      pairs: pairsOf(items, basis),
      judge: options.judge === undefined ? undefined : judgeFigures(items, options.judge, basis),
    }));
  });
}

function partsOf(items: RatedItem[], options: ComparisonOptions): [AgreementComparison["part"], RatedItem[]][] {
  if (options.heldOut === undefined) return [["all", items]];
  const sides = groupedInOrder(items, ({ conversation }) => {
    if (conversation !== undefined) return String(isHeldOut(conversation, options));
    throw new PsifiError("--held-out splits by conversation. Name the column that holds it: --conversation-column.");
  });
  return [
    ["all", items],
    ["calibration", sides.get("false") ?? []],
    ["held-out", sides.get("true") ?? []],
  ];
}

function pairsOf(items: readonly RatedItem[], { classes }: Basis): RaterPair[] | null {
  const everyone = ratersOf(items);
  if (everyone.length > MOST_PAIRED_RATERS) return null;
  const pairs = everyone.flatMap((one, index) =>
    everyone.slice(index + 1).map((other): [string, string] => [one, other]),
  );
  return pairs.flatMap((raters) => {
    const shared = items.filter(({ labels }) => raters.every((rater) => labels.has(rater)));
    if (shared.length === 0) return [];
    const numbered = shared.map(({ labels }) => raters.map((rater) => classes.indexOf(labels.get(rater) as string)));
    const tally = tallyOf(numbered, classes.length);
    const value = cohenKappa(tally);
    const kappa = Number.isFinite(value) ? { value } : { value: null, reason: "both gave one class throughout" };
    return { raters, items: shared.length, exactAgreement: exactAgreement(tally), cohenKappa: kappa };
  });
}

function judgeFigures(items: readonly RatedItem[], name: string, basis: Basis): JudgeFigures {
  const [consensusName, individualsName] = [`consensus without ${name}`, `any rater but ${name}`];
  const others: RatedItem[] = [];
  const againstConsensus: RatedItem[] = [];
  const againstIndividuals: RatedItem[] = [];
  for (const item of items) {
    const verdict = item.labels.get(name);
    if (verdict === undefined || item.labels.size === 1) continue;
    const against = (side: string, label: string): RatedItem => ({
      ...item,
      labels: new Map<string, string>().set(side, label).set(name, verdict),
    });
    const theirs = new Map([...item.labels].filter(([rater]) => rater !== name));
    others.push({ ...item, labels: theirs });
    for (const label of theirs.values()) againstIndividuals.push(against(individualsName, label));
    const agreed = consensus([...theirs.values()]);
    if (agreed !== undefined) againstConsensus.push(against(consensusName, agreed));
  }
  return {
    name,
    ties: others.length - againstConsensus.length,
    consensus: figuresOf(againstConsensus, basis, [consensusName, name]),
    individuals: figuresOf(againstIndividuals, basis, [individualsName, name]),
    others: figuresOf(others, basis),
  };
}

/** On the items that two or more of `raters` rated. */
export interface AgreementFigures {
  raters: string[];
  items: number;
  ratings: number;
  /** Items left out for having one rating. */
  ratedOnce: number;
  /** What the bootstrap drew, and how many of them there are. */
  resampled: { unit: "conversation" | "item"; count: number };
  exactAgreement: Estimate;
  majorityRate: Estimate;
  cohenKappa: Estimate;
  fleissKappa: Estimate;
  krippendorffAlpha: Estimate;
  gwetAc1: Estimate;
  /** `rows` and `columns` name the two raters. With more they are null, and every ordered pair of ratings counts. */
  confusion: { classes: string[]; rows: string | null; columns: string | null; counts: number[][] };
}

export interface Basis {
  /** The question's classes, in order. */
  classes: readonly string[];
  seed: number;
}

const LEAST_CLUSTERS = 5;

/** With `sides`, the items have just those two raters, and the first is the reference. */
export function figuresOf(all: readonly RatedItem[], basis: Basis, sides?: string[]): AgreementFigures {
  const items = all.filter(({ labels }) => labels.size > 1);
  const raters = sides ?? ratersOf(items);
  const used = new Set(items.flatMap(({ labels }) => [...labels.values()]));
  const classes = basis.classes.filter((label) => used.has(label));
  const isPair = raters.length === 2;
  const numbered = ({ labels }: RatedItem): ItemRatings =>
    (isPair ? raters : [...labels.keys()]).map((rater) => classes.indexOf(labels.get(rater) as string));

  const unit = items.every(({ conversation }) => conversation !== undefined) ? "conversation" : "item";
  const clusters = groupedInOrder(items, (item) => (unit === "item" ? item.key : (item.conversation as string)));
  const tallies = [...clusters.values()].map((cluster) => tallyOf(cluster.map(numbered), classes.length));
  const resamples =
    tallies.length < LEAST_CLUSTERS ? [] : resampledTallies(tallies, seededRandom("agreement", basis.seed));
  const whole = tallyOf(items.map(numbered), classes.length);

  function estimate(coefficient: (tally: RatingTally) => number): Estimate {
    if (items.length === 0) return none("no item has two ratings");
    const value = coefficient(whole);
    if (!Number.isFinite(value)) return none("every rating is the same class, so chance explains them all");
    if (resamples.length === 0) return { ...none(`an interval needs ${LEAST_CLUSTERS} ${unit}s`), value };
    const interval = percentileInterval(resamples.map(coefficient));
    return interval ? { value, ...interval } : { ...none("too many resamples held only one class"), value };
  }

  const counts = (isPair ? confusionMatrix : pairedConfusionMatrix)(items.map(numbered), classes.length);
  return {
    raters,
    items: whole.items,
    ratings: whole.ratings,
    ratedOnce: all.filter(({ labels }) => labels.size === 1).length,
    resampled: { unit, count: clusters.size },
    exactAgreement: estimate(exactAgreement),
    majorityRate: estimate(sides ? referenceMajorityRate : majorityRate),
    cohenKappa: raters.length > 2 ? none("Cohen's kappa is for two raters") : estimate(cohenKappa),
    fleissKappa: estimate(fleissKappa),
    krippendorffAlpha: estimate(krippendorffAlpha),
    gwetAc1: estimate(gwetAc1),
    confusion: { classes, rows: isPair ? raters[0] : null, columns: isPair ? raters[1] : null, counts },
  };
}

function none(reason: string): Estimate {
  return { value: null, low: null, high: null, reason };
}
