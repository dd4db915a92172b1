import { loadPeopleElsewhere } from "../baselines/open.ts";
import type { Population } from "../fingerprint/population.ts";
import { fieldOf } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { distrustOf } from "../instruments/habits/integrity.ts";
import { LEAST_CONVERSATIONS, RELATIVE_SCORES } from "../instruments/methods/method.ts";
import type { DimensionName } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import { compareText, largest } from "../io/grouping.ts";
import { type Listener, mapWithProgress } from "../io/listener.ts";
import { counted, listed } from "../io/wording.ts";
import { LABEL_KINDS } from "../transcripts/labels.ts";
import { againstMember, type Comparison, cutFor } from "./comparison.ts";
import type { Nearest } from "./nearest.ts";
import { elsewhereMark, nearestOf } from "./nearest.ts";
import { isWithheld, NOT_ASKED } from "./obstacles.ts";
import { rankSettings } from "./rank.ts";
import type { Elsewhere, ScoredSetting, Slice, Standings } from "./result.ts";
import { type Scored, scoreSetting } from "./score.ts";
import { humanBand, provenanceOf, summarise, summariseBaseline } from "./summary.ts";

export interface Extras extends Listener {
  by?: readonly string[];
  note?: string;
  warnings: readonly string[];
}

/** Scores and ranks the settings. Findings and semantic overlap are left for the caller to add. */
export async function leaderboard(
  settings: readonly Population[],
  comparison: Comparison,
  extras: Extras,
): Promise<Standings> {
  const { method, panel } = comparison;
  const score = (setting: Population): [Population, Scored & Pick<Nearest, "overalls">] => {
    const { overalls, comparison: nearest, prepared } = nearestOf(setting, comparison);
    return [setting, { overalls, ...scoreSetting(setting, nearest, prepared) }];
  };
  const scored = new Map(await mapWithProgress("Scoring", settings, score, extras));
  const { rankings, pairwise, warnings: rankWarnings } = rankSettings(scored, method);

  const outsiders = method.isRelative ? [] : await loadPeopleElsewhere(panel, settings[0].signature);
  const marks = new Map<string, Elsewhere>();
  const rows = [...scored].map(([setting, { comparison: own, scores, overalls }]): ScoredSetting => {
    const turns = cutFor(own, setting);
    const { name, stats, ...counts } = summarise(setting, own, turns);
    const size = `${counts.conversations} ${turns}`;
    const elsewhere = marks.get(size) ?? elsewhereMark(outsiders, comparison, counts.conversations, turns);
    marks.set(size, elsewhere);
    return {
      name,
      ...(rankings.get(setting) ?? { rank: null, matched: null, tiedWith: [] }),
      ...counts,
      nearest: own.baseline.name,
      overalls,
      scores,
      elsewhere,
      untrusted: distrustOf(setting.conversations),
      stats,
      slices: (extras.by ?? []).flatMap((field) => slicesOf(setting, field, own)),
    };
  });
  rows.sort((a, b) => (a.rank ?? rows.length + 1) - (b.rank ?? rows.length + 1) || compareText(a.name, b.name));

  const warnings = [
    ...extras.warnings,
    ...settings.toSorted((a, b) => compareText(a.name, b.name)).flatMap(populationWarnings),
    ...scoreWarnings(rows),
    ...rankWarnings,
    ...(method.isRelative ? [RELATIVE_SCORES] : []),
  ];
  const baselines = panel.members.map((member) => {
    const against = againstMember(comparison, member);
    const people = summariseBaseline(against, cutFor(against));
    return {
      ...people,
      band: humanBand(
        member.conversations,
        people.stats,
        rows.map((row) => row.stats),
      ),
    };
  });
  return {
    ...provenanceOf(settings, comparison, extras.note, warnings),
    incomplete: [...scored].some(([setting, own]) => isWithheld(setting, own.comparison)),
    tokens: method.tokens,
    baseline: largest(baselines, ({ name }) => rows.filter(({ nearest }) => nearest === name).length),
    baselines,
    pairwise,
    settings: rows,
  };
}

const MOST_VALUES = 100;

/** Refuses a `--by` field that no conversation has, before any time is spent on scoring. */
export function requireFields(settings: readonly Population[], fields: readonly string[]): void {
  for (const field of fields) {
    if (settings.some((setting) => setting.conversations.some((entry) => fieldOf(entry, field) !== null))) continue;
    const hint = settings.some((setting) => setting.file)
      ? ` A fingerprint has it only if saved with --by ${field}.`
      : "";
    throw new PsifiError(`--by ${field}: no conversation has that field.${hint}`);
  }
}

export function slicesOf(setting: Population, field: string, comparison: Comparison): Slice[] {
  const values = [...new Set(setting.conversations.map((entry) => fieldOf(entry, field)))];
  if (values.length > MOST_VALUES) {
    throw new PsifiError(
      `--by ${field}: "${setting.name}" has ${values.length} values of it; the most is ${MOST_VALUES}.`,
    );
  }
  return values
    .sort((a, b) => (a === null ? 1 : b === null ? -1 : compareText(a, b)))
    .map((value) => {
      const conversations = setting.conversations.filter((entry) => fieldOf(entry, field) === value);
      const { scores } = scoreSetting({ ...setting, conversations }, comparison);
      return { field, value, conversations: conversations.length, scores };
    });
}

/** Says why scores are missing, and what the others leave out. Settings with the same warning share it. */
function scoreWarnings(settings: readonly ScoredSetting[]): string[] {
  const namesByWarning = new Map<string, string[]>();
  for (const setting of settings) {
    for (const warning of [...missingScores(setting), ...leftOut(setting)]) {
      namesByWarning.set(warning, [...(namesByWarning.get(warning) ?? []), setting.name]);
    }
  }
  return [...namesByWarning].map(([warning, names]) => `${listed(names, "and", 3)}: ${warning}`);
}

function missingScores({ scores }: ScoredSetting): string[] {
  const names = Object.keys(scores).filter((name) => name !== "overall") as DimensionName[];
  const reasons = new Set(names.flatMap((dimension) => scores[dimension].reason ?? []));
  reasons.delete(NOT_ASKED);
  return [...reasons].map((reason) => {
    const missing = names.filter((dimension) => scores[dimension].reason === reason);
    return `${missing.length < names.length ? `no score for ${listed(missing)}` : "no scores"}: ${reason}`;
  });
}

function leftOut({ scores, stats: { mtld, unlabelled } }: ScoredSetting): string[] {
  const warnings = LABEL_KINDS.filter((kind) => scores[kind].value !== null && unlabelled[kind] > 0).map(
    (kind) => `${kind} leaves out ${counted(unlabelled[kind], "unlabelled turn")}.`,
  );
  const isThin = mtld.leftOut > mtld.conversations / 4 || mtld.conversations < LEAST_CONVERSATIONS;
  if (scores.diversity.value !== null && isThin) {
    warnings.push(
      `diversity rests on ${counted(mtld.conversations, "conversation")}; ${mtld.leftOut} more have no MTLD.`,
    );
  }
  return warnings;
}
