import { PsifiError } from "../../io/errors.ts";
import { cohenKappa, exactAgreement, tallyOf } from "../../stats/agreement/coefficients.ts";
import { consensus } from "../../stats/agreement/confusion.ts";
import { seededRandom } from "../../stats/random.ts";
import { type AgreementFigures, type Basis, figuresOf, groupedBy } from "./figures.ts";
import { type Panel, type RatedItem, ratersOf } from "./panel.ts";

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
export interface Comparison extends AgreementFigures {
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

export function comparisonsOf(panel: Panel, options: ComparisonOptions): Comparison[] {
  const basis = { classes: panel.classes, seed: options.seed ?? 0 };
  return partsOf(panel.items, options).flatMap(([part, inPart]) => {
    const grouped = inPart.filter(({ group }) => group !== undefined);
    const groups = [[null, inPart] as const, ...groupedBy(grouped, ({ group }) => group as string)];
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

function partsOf(items: RatedItem[], options: ComparisonOptions): [Comparison["part"], RatedItem[]][] {
  if (options.heldOut === undefined) return [["all", items]];
  const sides = groupedBy(items, ({ conversation }) => {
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
