import { statsOf } from "../instruments/stats.ts";
import type { Standings } from "../scoring/result.ts";
import type { ReportContent } from "./csv-tables.ts";

/**
 * A finding cuts people where its setting ends, while a result describes them over all their turns. A page cuts them
 * where its longest setting ends, so that its charts and findings give one figure for them.
 */
export function withPeopleCut<Result extends Standings>({
  result,
  settings,
  members,
  method,
}: { result: Result } & Pick<ReportContent, "settings" | "members" | "method">): Result {
  const baselines = result.baselines.map((summary, index) => {
    const people = members[index].conversations;
    const cuts = settings.map((setting) =>
      method.cutAt(result.options.turns ?? undefined, [people, setting.conversations]),
    );
    const turns = Math.max(...cuts);
    return turns < summary.stats.byTurn.length ? { ...summary, stats: statsOf(method, people, turns) } : summary;
  });
  const baseline = baselines.find(({ name }) => name === result.baseline.name) ?? result.baseline;
  return { ...result, baseline, baselines };
}
