import type { Baseline, LoadedBaseline } from "../baselines/open.ts";
import type { MeasuringPlan, ScoreOptions } from "../fingerprint/plan.ts";
import type { Population } from "../fingerprint/population.ts";
import type { Run } from "../instruments/dimensions/dimension.ts";
import { DEFAULT_TURNS, type Method } from "../instruments/methods/method.ts";
import type { DimensionName } from "../instruments/registry.ts";
import { dimensionNamesOf, methodNamed } from "../instruments/registry.ts";

/** The terms on which every setting in a run is scored. */
export interface Comparison {
  method: Method;
  baseline: Baseline;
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

export function comparisonOf(
  settings: readonly Population[],
  { baseline }: LoadedBaseline,
  plan: MeasuringPlan,
  { dimensions, turns, seed = 0 }: ScoreOptions,
): Comparison {
  const method = methodNamed(plan.signature.method);
  return {
    method,
    baseline,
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
