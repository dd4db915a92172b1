import { DIMENSION_NAMES } from "../dimensions/dimension.ts";
import { LEAST_CONVERSATIONS } from "../dimensions/method.ts";
import { counted, listed } from "../io/wording.ts";
import { LABEL_KINDS } from "../transcripts/labels.ts";
import { NOT_ASKED } from "./obstacles.ts";
import type { SettingResult } from "./result.ts";

/** Says why scores are missing, and what the others leave out. Settings with the same warning share it. */
export function scoreWarnings(settings: readonly SettingResult[]): string[] {
  const namesByWarning = new Map<string, string[]>();
  for (const setting of settings) {
    for (const warning of [...missingScores(setting), ...leftOut(setting)]) {
      namesByWarning.set(warning, [...(namesByWarning.get(warning) ?? []), setting.name]);
    }
  }
  return [...namesByWarning].map(([warning, names]) => `${listed(names, "and", 3)}: ${warning}`);
}

function missingScores({ scores }: SettingResult): string[] {
  const reasons = new Set(DIMENSION_NAMES.flatMap((dimension) => scores[dimension].reason ?? []));
  reasons.delete(NOT_ASKED);
  return [...reasons].map((reason) => {
    const missing = DIMENSION_NAMES.filter((dimension) => scores[dimension].reason === reason);
    return `${missing.length < DIMENSION_NAMES.length ? `no score for ${listed(missing)}` : "no scores"}: ${reason}`;
  });
}

function leftOut({ scores, stats: { mtld, unlabelled } }: SettingResult): string[] {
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
