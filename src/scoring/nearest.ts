import { sum } from "simple-statistics";
import type { Population } from "../fingerprint/population.ts";
import { largest } from "../io/grouping.ts";
import { seededRandom } from "../stats/random.ts";
import type { Comparison } from "./comparison.ts";
import { againstMember } from "./comparison.ts";
import type { Elsewhere } from "./result.ts";
import { type Prepared, prepareScoring, subsampledOverall } from "./score.ts";
/** A panel stands for the ways in which people talk. A setting need only resemble one of them. */

export interface Nearest {
  /** Against the nearest member. */
  comparison: Comparison;
  prepared: Prepared;
  /** Overall against each member, by name; null where it has none. */
  overalls: Record<string, number | null>;
}

/** By overall or, where a dimension has no score, by those that every member has. The first of equals wins. */
export function nearestOf(setting: Population, comparison: Comparison): Nearest {
  const scored = comparison.panel.members.map((member) => {
    const against = againstMember(comparison, member);
    const prepared = prepareScoring(setting, against);
    return { against, prepared, outcomes: prepared.outcomes };
  });
  const complete = scored.filter(({ outcomes }) => typeof outcomes.overall === "number");
  const rivals = complete.length > 0 ? complete : scored;
  const shared = comparison.dimensions.filter((name) =>
    rivals.every(({ outcomes }) => typeof outcomes[name] === "number"),
  );
  const { against, prepared } = largest(rivals, ({ outcomes }) => sum(shared.map((name) => outcomes[name] as number)));
  return {
    comparison: against,
    prepared,
    overalls: Object.fromEntries(
      scored.map(({ against, outcomes: { overall } }) => [
        against.baseline.name,
        typeof overall === "number" ? overall : null,
      ]),
    ),
  };
}

/** A mean over this many subsamples is within about a third of a point. */
const SUBSAMPLES = 40;

/**
 * Where real people from outside the panel land: each population's overall against its own nearest member, on no more
 * conversations and turns than the setting has, since small samples score low and short ones high.
 */
export function elsewhereMark(
  outsiders: readonly Population[],
  comparison: Comparison,
  size: number,
  turns: number,
): Elsewhere {
  const sets = outsiders.flatMap((people) => {
    const { prepared } = nearestOf(people, { ...comparison, turns });
    const conversations = Math.min(size, people.conversations.length);
    const overall = subsampledOverall(
      prepared,
      conversations,
      SUBSAMPLES,
      seededRandom("elsewhere", comparison.seed, people.name),
    );
    return overall === undefined ? [] : { name: people.name, conversations, overall };
  });
  if (sets.length === 0)
    return { low: null, high: null, sets, reason: "no outside people ship measured as this run is" };
  const overalls = sets.map(({ overall }) => overall);
  return { low: Math.min(...overalls), high: Math.max(...overalls), sets };
}
