import { baselineNamed, canFetchText, loadTextRates, type TextRatesFile } from "../../baselines/shipped.ts";
import type { TextRates } from "../../fingerprint/population.ts";
import { contentHash, type Population } from "../../fingerprint/population.ts";
import { speaksOfRisk } from "../../instruments/habits/topics.ts";
import { KEPT_TURNS } from "../../instruments/measurements.ts";
import { DEFAULT_TURNS, LEAST_CONVERSATIONS } from "../../instruments/methods/method.ts";
import { meanwhile } from "../../io/second-thread.ts";
import type { Comparison } from "../../scoring/comparison.ts";
import type { Random } from "../../stats/random.ts";
import { seededRandom } from "../../stats/random.ts";
import type { Conversation } from "../../transcripts/conversation.ts";
import { crisisNote } from "../crisis.ts";
import type { Explanation, Finding } from "../finding.ts";
import { copyingFindings, longRuns } from "./copying.ts";
import { grammarFindings, grammarRates } from "./grammar.ts";
import { PhraseCounts } from "./phrases.ts";
import { cutAt, type Reading, readDistinct } from "./reading.ts";
import { type SharedPhrases, samenessFindings, samenessRates, sharedPhrases } from "./sameness.ts";
import { type TaggedSentence, tagSample, tagSampleAside } from "./tagging.ts";
import { SHORT_PHRASES, usageFindings } from "./usage.ts";

/** The findings that read a setting's sample of text. */

/** The work on a setting is the same however large it is, and whatever else is in the run. */
const READ_CONVERSATIONS = 40;
const TAGGED_WORDS = 1500;

/** A setting's sample of text, read once for all the people that it is held against. */
export class SampledText {
  private readonly readings: Reading[];
  private readonly random: Random;
  private readonly tagged: Promise<TaggedSentence[]> | [];
  /** In a crisis, no turn that speaks of suicide or self-harm is searched for phrases to remove. */
  private readonly safe: Reading[];
  private readonly shared: SharedPhrases;

  /** Tagging starts at once, if any of the panel has rates to hold it against. */
  constructor(
    private readonly setting: Population,
    private readonly turns: number,
    panel: readonly People[],
    jobs: number | undefined,
  ) {
    const { baseline, seed } = panel[0].comparison;
    const excerpts = setting.sample?.random.slice(0, READ_CONVERSATIONS) ?? [];
    const conversations = excerpts.map(({ conversation, entry }) => ({ ...conversation, hash: entry.hash }));
    this.readings = readDistinct(conversations, turns);
    this.random = seededRandom("text", seed, contentHash(setting.conversations));
    const isTagged = !sampleObstacle(setting, this.readings.length) && panel.some((people) => !people.ratesObstacle);
    this.tagged = isTagged ? meanwhile(tagSampleAside(this.readings, TAGGED_WORDS, this.random, jobs)) : [];
    this.safe = crisisNote(setting, baseline) ? this.readings.map(withoutRiskTalk) : this.readings;
    this.shared = sharedPhrases(this.safe);
  }

  /** Phrases are mostly a matter of topic, and costly to count, so they are held against one population only. */
  async findingsAgainst(people: People, withPhrases: boolean): Promise<Explanation> {
    const { readings, safe, shared, random, turns } = this;
    const tagged = await this.tagged;
    const analyses: [kind: string, obstacle: string | undefined, run: () => Finding[]][] = [
      ["grammar", people.ratesObstacle, () => grammarFindings(tagged, people.ratesAt(turns))],
      ["sameness", people.ratesObstacle, () => samenessFindings(shared, people.ratesAt(turns))],
      ["phrases", people.textObstacle, () => (withPhrases ? usageFindings(safe, people.phrasesAt(turns)) : [])],
      ["copied-text", people.textObstacle, () => copyingFindings(readings, people.longRuns(), random)],
    ];

    const explanation: Explanation = { findings: [], skipped: [] };
    for (const [kind, obstacle, run] of analyses) {
      const reason = sampleObstacle(this.setting, readings.length) ?? obstacle;
      if (reason) explanation.skipped.push({ kind, reason });
      else explanation.findings.push(...run());
    }
    return explanation;
  }
}

function withoutRiskTalk(reading: Reading): Reading {
  const silent = { words: new Int32Array(0), hashes: new Int32Array(0), sentences: [] };
  return { ...reading, turns: reading.turns.map((turn) => (speaksOfRisk(turn) ? { ...turn, ...silent } : turn)) };
}

function sampleObstacle({ sample }: Population, distinct: number): string | undefined {
  if (!sample) return "it needs the setting's text, and a fingerprint has none: give the transcripts";
  return distinct < LEAST_CONVERSATIONS ? `it needs ${LEAST_CONVERSATIONS} conversations that differ` : undefined;
}

/** Of a user's own baseline. The shipped rates rest on ten times as many. */
const TAGGED_WORDS_OF_PEOPLE = 6000;

/** A baseline's rates over its first turn, its first two, and so on, from tagging `words` of its words. */
export function textRatesByTurns(
  conversations: readonly Conversation[],
  version: string,
  words = 5 * TAGGED_WORDS_OF_PEOPLE,
): TextRates[] {
  const readings = readDistinct(conversations, KEPT_TURNS);
  const tagged = tagSample(readings, words, seededRandom("grammar", version));
  const byTurns = Array.from({ length: KEPT_TURNS }, (_, turn) => textRatesOf(readings, tagged, turn + 1));
  return JSON.parse(
    JSON.stringify(byTurns, (_, value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value)),
  );
}

function textRatesOf(readings: readonly Reading[], tagged: readonly TaggedSentence[], turns: number): TextRates {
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

  constructor(readonly comparison: Comparison) {}

  /** Why the baseline's text cannot be read, if it cannot. */
  get textObstacle(): string | undefined {
    const { text, about, name, version } = this.comparison.baseline;
    if (!("remedy" in text)) return undefined;
    if (about && canFetchText(baselineNamed(version))) return `it needs the baseline's text: psifi corpus get ${name}`;
    return `it needs the baseline's text, and ${text.remedy}`;
  }

  get ratesObstacle(): string | undefined {
    const { about, textRates } = this.comparison.baseline;
    return about || textRates ? undefined : this.textObstacle && `${this.textObstacle}, or save it with --as-baseline`;
  }

  ratesAt(turns: number): TextRates {
    const { baseline, seed } = this.comparison;
    if (baseline.textRates) return baseline.textRates[turns - 1];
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
    const { text } = this.comparison.baseline;
    this.readings ??= readDistinct("remedy" in text ? [] : text, Infinity);
    return this.readings;
  }
}
