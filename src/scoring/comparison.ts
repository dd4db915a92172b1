import type { Baseline } from "../baselines/member.ts";
import type { Panel } from "../baselines/open.ts";
import type { MeasuringPlan, ScoreOptions } from "../fingerprint/plan.ts";
import type { Population } from "../fingerprint/population.ts";
import type { Run } from "../instruments/dimensions/dimension.ts";
import { DEFAULT_TURNS, type Method } from "../instruments/methods/method.ts";
import type { DimensionName } from "../instruments/registry.ts";
import { dimensionNamesOf, methodNamed } from "../instruments/registry.ts";

/** The terms on which every setting in a run is scored. */
export interface Comparison {
  method: Method;
  /** The member of the panel that is being scored against. */
  baseline: Baseline;
  panel: Panel;
  run: Run;
  /** Those that overall is the mean of. */
  dimensions: readonly DimensionName[];
  /** `--turns`, if it was given. */
  turns: number | undefined;
  seed: number;
}

/** Where conversations are cut when these settings are compared with the baseline. */
export function cutFor({ method, baseline, turns }: Comparison, ...settings: readonly Population[]): number {
  return method.cutAt(turns, [baseline.conversations, ...settings.map((setting) => setting.conversations)]);
}

/** The same terms, against another member of the panel. */
export function againstMember(comparison: Comparison, baseline: Baseline): Comparison {
  return { ...comparison, baseline, run: { ...comparison.run, baseline: baseline.conversations } };
}

/** Against the panel's first member, until `nearestOf` chooses. */
export function comparisonOf(
  settings: readonly Population[],
  panel: Panel,
  plan: MeasuringPlan,
  { dimensions, turns, seed = 0 }: ScoreOptions,
): Comparison {
  const [baseline] = panel.members;
  const method = methodNamed(plan.signature.method);
  return {
    method,
    baseline,
    panel,
    run: { baseline: baseline.conversations, settings: settings.map((setting) => setting.conversations) },
    dimensions: dimensionNamesOf(method).filter((name) => dimensions?.includes(name) ?? true),
    turns,
    seed,
  };
}

/** An LLM need label only the turns that will be scored. */
export function forScoring<Options extends ScoreOptions>(options: Options): Options {
  return { ...options, turns: options.turns ?? DEFAULT_TURNS };
}
