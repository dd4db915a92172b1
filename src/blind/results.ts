import { mean, sampleRankCorrelation, sampleStandardDeviation, sum, sumNthPowerDeviations } from "simple-statistics";
import { PsifiError } from "../io/errors.ts";
import { inNaturalOrder } from "../io/grouping.ts";
import { counted } from "../io/wording.ts";
import { bootstrap, type Estimate, percentileInterval, RESAMPLES, Z_95 } from "../stats/bootstrap.ts";
import { type Random, seededRandom } from "../stats/random.ts";
import { criticalValue } from "../stats/rate.ts";
import { type BlindAnswer, readAnswers, readStudyKey } from "./files.ts";

export interface BlindResultsOptions {
  /** The `key.json` that was written with the study. */
  key: string;
  /** Seeds the intervals. Default: 0. */
  seed?: number;
}

/** What the raters made of one setting, or of one population of real people. */
export interface RatedSource {
  name: string;
  people: boolean;
  /** Those that someone answered. */
  excerpts: number;
  /** From 1, plainly artificial, to 5, entirely real. */
  realism: Estimate;
  /** A share, from 0 to 1. */
  takenForPerson: Estimate;
  /** psifi's overall score when the study was made. Null for people. */
  score: number | null;
}

export interface BlindResults {
  kind: "blind-results";
  schema: 1;
  study: string;
  signature: string;
  raters: { name: string; answered: number }[];
  /** Highest rating first. */
  sources: RatedSource[];
  /** Krippendorff's alpha for each question: 1 is perfect agreement, and 0 is chance. */
  agreement: { realism: Estimate; guess: Estimate };
  /** Spearman's, between the settings' mean ratings and psifi's scores. People are left out. */
  rankCorrelation: Estimate & { settings: number };
  warnings: string[];
}

/** One excerpt's answers to one question, as numbers. */
type Values = readonly number[];

const LEAST_EXCERPTS = 5;
const LEAST_SETTINGS = 3;
/** With fewer settings, even a perfect order comes about by chance over 1 time in 100. */
const TELLING_SETTINGS = 5;

/**
 * Reads raters' answers against the key. The excerpts are the sample, since each comes from its own conversation, and
 * all of an excerpt's answers count as one draw. So the intervals speak for these raters, and not for raters at large.
 */
export async function blindResults(
  inputs: string | readonly string[],
  options: BlindResultsOptions,
): Promise<BlindResults> {
  if (!options.key) throw new PsifiError("Name the study's key: --key FILE.");
  const key = await readStudyKey(options.key);
  const { raters, warnings } = await readAnswers([inputs].flat(), key);
  const names = inNaturalOrder(raters.keys());
  const valuesBySource = (valueIn: (answer: BlindAnswer) => number | undefined): Values[][] =>
    key.sources.map(({ excerpts }) =>
      excerpts
        .map(({ excerpt }) => names.flatMap((name) => valueIn(raters.get(name)?.get(excerpt) ?? { excerpt }) ?? []))
        .filter((values) => values.length > 0),
    );
  const ratings = valuesBySource(({ realism }) => realism);
  const guesses = valuesBySource(({ guess }) => guess && Number(guess === "person"));
  if ([...ratings, ...guesses].flat().length === 0) throw new PsifiError("There are no answers in these files.");

  const sources = key.sources.map(({ name, people, score }, index) => ({
    name,
    people,
    excerpts: Math.max(ratings[index].length, guesses[index].length),
    realism: meanRating(ratings[index].map((values) => mean([...values]))),
    takenForPerson: shareOf(guesses[index].map((values) => mean([...values]))),
    score,
  }));
  const scored = key.sources.flatMap(({ score }, index) =>
    score === null || ratings[index].length === 0 ? [] : { score, ratings: ratings[index] },
  );
  const random = seededRandom("blind results", options.seed ?? 0);
  const total = sum(key.sources.map(({ excerpts }) => excerpts.length));
  const progress = names.map((name) => ({
    name,
    answered: [...(raters.get(name)?.values() ?? [])].filter(({ realism, guess }) => realism && guess).length,
  }));
  for (const { name, answered } of progress) {
    if (answered < total) warnings.push(`"${name}" answered ${answered} of ${counted(total, "excerpt")} in full.`);
  }
  if (scored.length >= LEAST_SETTINGS && scored.length < TELLING_SETTINGS) {
    warnings.push(
      `A rank correlation over ${scored.length} settings says little: so few often fall in order by chance.`,
    );
  }
  return {
    kind: "blind-results",
    schema: 1,
    study: key.study,
    signature: key.signature,
    raters: progress,
    sources: sources.sort((a, b) => (b.realism.value ?? 0) - (a.realism.value ?? 0)),
    agreement: { realism: agreementOn(ratings.flat(), random), guess: agreementOn(guesses.flat(), random) },
    rankCorrelation: { ...rankCorrelationOf(scored, random), settings: scored.length },
    warnings,
  };
}

function withoutInterval(value: number | null, reason: string): Estimate {
  return { value, low: null, high: null, reason };
}

/** Student's interval for the mean of the excerpts' means, cut to the scale. */
function meanRating(means: number[]): Estimate {
  if (means.length === 0) return withoutInterval(null, "nobody rated its excerpts");
  const value = mean(means);
  if (means.length < LEAST_EXCERPTS) return withoutInterval(value, `an interval needs ${LEAST_EXCERPTS} excerpts`);
  if (new Set(means).size === 1) return withoutInterval(value, "every excerpt has the same mean rating");
  const margin = (criticalValue(0.05, means.length - 1) * sampleStandardDeviation(means)) / Math.sqrt(means.length);
  return { value, low: Math.max(1, value - margin), high: Math.min(5, value + margin) };
}

/**
 * Wilson's (1927) interval, with an excerpt as one trial. That is right where raters agree on every excerpt, and too
 * wide where they do not: a share between 0 and 1 varies less than a yes or no with the same mean.
 */
function shareOf(shares: number[]): Estimate {
  if (shares.length === 0) return withoutInterval(null, "nobody guessed at its excerpts");
  const [value, weight] = [mean(shares), Z_95 ** 2 / shares.length];
  const centre = (value + weight / 2) / (1 + weight);
  const margin = Math.sqrt(weight * value * (1 - value) + weight ** 2 / 4) / (1 + weight);
  return { value, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

function agreementOn(excerpts: readonly Values[], random: Random): Estimate {
  const shared = excerpts.filter((values) => values.length > 1);
  if (shared.length === 0) return withoutInterval(null, "no excerpt has answers from two raters");
  return resampled([shared], ([drawn]) => intervalAlpha(drawn), random, "every answer is the same");
}

/**
 * Krippendorff's alpha with squared differences: 1 less the mean squared difference between two answers to one excerpt,
 * over that between any two answers. For a yes or no, it is the nominal alpha.
 */
function intervalAlpha(excerpts: readonly Values[]): number {
  const scatter = (values: Values): number =>
    (sumNthPowerDeviations([...values], 2) * values.length) / (values.length - 1);
  return 1 - sum(excerpts.map(scatter)) / scatter(excerpts.flat());
}

/** The interval allows for the choice of excerpts. It takes the settings, and psifi's scores of them, as given. */
function rankCorrelationOf(settings: readonly { score: number; ratings: Values[] }[], random: Random): Estimate {
  if (settings.length < LEAST_SETTINGS)
    return withoutInterval(null, `it needs ${LEAST_SETTINGS} rated and scored settings`);
  const scores = settings.map(({ score }) => score);
  // Rounded, so that equal means tie in whatever order they were summed.
  const meanOf = (excerpts: readonly Values[]): number =>
    Number(mean(excerpts.map((values) => mean([...values]))).toFixed(9));
  const groups = settings.map(({ ratings }) => ratings);
  return resampled(groups, (drawn) => sampleRankCorrelation(scores, drawn.map(meanOf)), random, "all the settings tie");
}

/** A statistic with its percentile interval, from drawing each group's excerpts again. */
function resampled(
  groups: readonly (readonly Values[])[],
  statistic: (groups: readonly (readonly Values[])[]) => number,
  random: Random,
  whyUndefined: string,
): Estimate {
  const value = statistic(groups);
  if (!Number.isFinite(value)) return withoutInterval(null, whyUndefined);
  const sizes = groups.map((group) => group.length);
  if (Math.min(...sizes) < LEAST_EXCERPTS)
    return withoutInterval(value, `an interval needs ${LEAST_EXCERPTS} excerpts`);
  const draws = bootstrap(sizes, RESAMPLES, random, (...drawn) =>
    statistic(groups.map((group, index) => Array.from(drawn[index], (place) => group[place]))),
  );
  const interval = percentileInterval(draws);
  if (!interval || interval.low === interval.high)
    return withoutInterval(value, "the answers vary too little to resample");
  return { value, ...interval };
}
