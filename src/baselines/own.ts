import type { Opened } from "../fingerprint/inputs.ts";
import { populationsOf, sourcesOf } from "../fingerprint/inputs.ts";
import { pooledPopulation } from "../fingerprint/merge.ts";
import type { MeasureOptions, MeasuringPlan, OwnBaselineOptions } from "../fingerprint/plan.ts";
import type { Entry, Population } from "../fingerprint/population.ts";
import { contentHash, fieldOf } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import { PsifiError, requireWholeNumber } from "../io/errors.ts";
import { inNaturalOrder } from "../io/grouping.ts";
import { listed } from "../io/wording.ts";
import { addNotes, emptyNotes } from "../transcripts/notes.ts";
import type { OpenedMember } from "./member.ts";
import { entriesBeforeClosing, textBeforeClosing } from "./member.ts";

/** Enough to hold any shipped baseline whole. */
const SAMPLE_SIZE = 2000;

/** The user's own people. They are one population, whatever splits or pairs the settings. */
export function openOwn(
  inputs: Opened,
  plan: MeasuringPlan,
  runOptions: MeasureOptions & OwnBaselineOptions,
): OpenedMember {
  const { baselineWhere = {}, baselineClosingTurns: closingTurns = 0 } = runOptions;
  requireWholeNumber("--baseline-closing-turns", closingTurns, 0, KEPT_TURNS);
  const options = { ...runOptions, settingBy: undefined, profileBy: undefined };
  const [source] = sourcesOf(inputs);
  const remedy = `${source.name} is a fingerprint, which has no text: give the transcripts as --baseline`;

  async function load(): ReturnType<OpenedMember["load"]> {
    const measuring = { ...plan, keep: [...plan.keep, ...Object.keys(baselineWhere)], sampleSize: SAMPLE_SIZE };
    const { settings, warnings } = await populationsOf(inputs, measuring, options);
    const everyone = pooledPopulation(settings.length > 1 ? source.name : settings[0].name, settings);
    const chosen = new Set(entriesWhere(everyone, baselineWhere));
    const conversations = entriesBeforeClosing([...chosen], closingTurns);
    if (conversations.length === 0)
      throw new PsifiError(`--baseline-closing-turns leaves nothing of "${everyone.name}".`);
    const excerpts = settings.flatMap(({ sample }) => sample?.random ?? []).filter(({ entry }) => chosen.has(entry));
    // A sample ends at the 40th turn, so a longer conversation's closing turns may be gone already.
    const text = excerpts.flatMap(({ conversation, entry }) =>
      textBeforeClosing([conversation], Math.max(0, closingTurns - Math.max(0, entry.patientTurns - KEPT_TURNS))),
    );
    const isWhole = settings.length === 1 && closingTurns === 0 && chosen.size === everyone.conversations.length;
    const baseline = {
      ...everyone,
      conversations,
      notes: settings.flatMap((part) => part.notes ?? []).reduce(addNotes, emptyNotes()),
      textRates: isWhole ? settings[0].textRates : undefined,
      version: `own-${contentHash(conversations).slice(0, 8)}${closingTurns > 0 ? `-less-${closingTurns}` : ""}`,
      about: null,
      text: text.length > 0 ? text : { remedy },
    };
    return { baseline, warnings: [...warnings, ...settings.flatMap(populationWarnings)] };
  }
  return { name: source.name, inputs, options, remedy: inputs.transcripts.length > 0 ? undefined : remedy, load };
}

function entriesWhere({ name, conversations, file }: Population, where: Record<string, string>): Entry[] {
  const plain = (value: unknown): string => String(value).trim().toLowerCase();
  return Object.entries(where).reduce((entries, [field, value]) => {
    const matching = entries.filter((entry) => plain(fieldOf(entry, field) ?? "") === plain(value));
    if (matching.length > 0) return matching;
    const seen = inNaturalOrder(entries.flatMap((entry) => fieldOf(entry, field) ?? []));
    const missing = `None has that field.${file ? ` A fingerprint has it only if saved with --by ${field}.` : ""}`;
    throw new PsifiError(
      `--baseline-where: no conversation of "${name}" has ${field}=${value}. ${seen.length > 0 ? `There are ${listed(seen)}.` : missing}`,
    );
  }, conversations);
}
