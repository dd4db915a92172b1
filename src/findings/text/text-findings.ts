import { loadTextRates, type TextRates, type TextRatesFile } from "../../baselines/shipped.ts";
import { contentHash, type Population } from "../../fingerprint/population.ts";
import { DEFAULT_TURNS, LEAST_CONVERSATIONS } from "../../instruments/methods/method.ts";
import type { Comparison } from "../../scoring/comparison.ts";
import { seededRandom } from "../../stats/random.ts";
import type { Conversation } from "../../transcripts/conversation.ts";
import type { Explanation, Finding } from "../finding.ts";
import { copyingFindings, longRuns } from "./copying.ts";
import { grammarFindings, grammarRates } from "./grammar.ts";
import { PhraseCounts } from "./phrases.ts";
import { cutAt, type Reading, readDistinct } from "./reading.ts";
import { samenessFindings, samenessRates } from "./sameness.ts";
import { type TaggedSentence, tagSample } from "./tagging.ts";
import { SHORT_PHRASES, usageFindings } from "./usage.ts";

/** The findings that read a setting's sample of text. */

/** The work on a setting is the same however large it is, and whatever else is in the run. */
const READ_CONVERSATIONS = 40;
const TAGGED_WORDS = 1500;

export function textFindings(setting: Population, people: People, turns: number, seed: number): Explanation {
  const conversations =
    setting.sample?.random.slice(0, READ_CONVERSATIONS).map(({ conversation }) => conversation) ?? [];
  const readings = readDistinct(conversations, turns);
  const random = seededRandom("text", seed, contentHash(setting.conversations));
  const analyses: [kind: string, obstacle: string | undefined, run: () => Finding[]][] = [
    [
      "grammar",
      people.ratesObstacle,
      () => grammarFindings(tagSample(readings, TAGGED_WORDS, random), people.ratesAt(turns)),
    ],
    ["sameness", people.ratesObstacle, () => samenessFindings(readings, people.ratesAt(turns))],
    ["phrases", people.textObstacle, () => usageFindings(readings, people.phrasesAt(turns))],
    ["copied-text", people.textObstacle, () => copyingFindings(readings, people.longRuns(), random)],
  ];

  const explanation: Explanation = { findings: [], skipped: [] };
  for (const [kind, obstacle, run] of analyses) {
    const reason = sampleObstacle(setting, readings.length) ?? obstacle;
    if (reason) explanation.skipped.push({ kind, reason });
    else explanation.findings.push(...run());
  }
  return explanation;
}

function sampleObstacle({ sample }: Population, distinct: number): string | undefined {
  if (!sample) return "it needs the setting's text, and a fingerprint has none: give the transcripts";
  return distinct < LEAST_CONVERSATIONS ? `it needs ${LEAST_CONVERSATIONS} conversations that differ` : undefined;
}

/** Of a user's own baseline. The shipped rates rest on ten times as many. */
const TAGGED_WORDS_OF_PEOPLE = 6000;

export function textRatesOf(readings: readonly Reading[], tagged: readonly TaggedSentence[], turns: number): TextRates {
  return { ...grammarRates(tagged.filter(({ turn }) => turn < turns)), ...samenessRates(cutAt(readings, turns)) };
}

/** What is known of the baseline's text. Each part is worked out when a setting first needs it. */
export class People {
  private shipped: TextRatesFile | undefined;
  private readings: Reading[] | undefined;
  private tagged: TaggedSentence[] | undefined;
  private runs: PhraseCounts | undefined;
  private readonly rates = new Map<number, TextRates>();
  /** Only the last, since these are large. */
  private phrases: { turns: number; tables: PhraseCounts[] } | undefined;

  constructor(
    private readonly comparison: Comparison,
    private readonly text: readonly Conversation[] | undefined,
  ) {}

  /** Why the baseline's text cannot be read, if it cannot. */
  get textObstacle(): string | undefined {
    if (this.text) return undefined;
    const { about, name } = this.comparison.baseline;
    return about
      ? `it needs the baseline's text: psifi corpus get ${name}`
      : "it needs the baseline's text, and a fingerprint has none: give the transcripts as --baseline";
  }

  get ratesObstacle(): string | undefined {
    return this.comparison.baseline.about ? undefined : this.textObstacle;
  }

  ratesAt(turns: number): TextRates {
    const { baseline, seed } = this.comparison;
    if (baseline.about) {
      this.shipped ??= loadTextRates(baseline.version);
      return this.shipped.byTurns[turns - 1];
    }
    const scored = cutAt(this.read(), this.comparison.turns ?? DEFAULT_TURNS);
    this.tagged ??= tagSample(scored, TAGGED_WORDS_OF_PEOPLE, seededRandom("grammar", seed, baseline.version));
    const rates = this.rates.get(turns) ?? textRatesOf(scored, this.tagged, turns);
    this.rates.set(turns, rates);
    return rates;
  }

  phrasesAt(turns: number): PhraseCounts[] {
    if (this.phrases?.turns !== turns) {
      const readings = cutAt(this.read(), turns);
      this.phrases = { turns, tables: SHORT_PHRASES.map((selector) => new PhraseCounts(readings, selector)) };
    }
    return this.phrases.tables;
  }

  /** From every turn: a copy may come from any. */
  longRuns(): PhraseCounts {
    this.runs ??= new PhraseCounts(this.read(), longRuns);
    return this.runs;
  }

  private read(): Reading[] {
    this.readings ??= readDistinct(this.text ?? [], Infinity);
    return this.readings;
  }
}
