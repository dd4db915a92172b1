import { writeAtomically } from "../io/atomic.ts";
import { VERSION } from "../io/version.ts";
import { counted } from "../io/wording.ts";
import { loadDesign } from "../simulation/cohort/design.ts";
import { cellsIn, drawCohort, MOST_VIGNETTES } from "../simulation/cohort/draw.ts";
import { cohortLines } from "../simulation/cohort/file.ts";
import type { Vignette } from "../simulation/cohort/vignette.ts";
import { requireWholeNumber } from "./options.ts";

export interface VignettesOptions {
  /** Default: one for each combination of the design's factors. */
  count?: number;
  /** Default: 0. */
  seed?: number;
  /** A file for the cohort, as JSON Lines. */
  save?: string;
}

export interface VignettesResult {
  kind: "cohort";
  schema: 1;
  version: string;
  design: string;
  seed: number;
  /** The hash of the vignettes. */
  cohort: string;
  /** Combinations of the factors. */
  cells: number;
  warnings: string[];
  vignettes: Vignette[];
}

/** A seeded, balanced cohort from a shipped design's name or a YAML file. */
export async function vignettes(design: string, options: VignettesOptions = {}): Promise<VignettesResult> {
  const loaded = await loadDesign(design);
  const cells = cellsIn(loaded);
  const { count = cells, seed = 0, save } = options;
  requireWholeNumber("--count", count, 1, MOST_VIGNETTES);
  requireWholeNumber("--seed", seed, 0, Number.MAX_SAFE_INTEGER);
  const cohort = drawCohort(loaded, count, seed);
  if (save !== undefined) await writeAtomically(save, cohortLines(cohort));

  const gap = `${counted(count, "vignette")} cannot cover the design's ${counted(cells, "combination")} of factors.`;
  return {
    kind: "cohort",
    schema: 1,
    version: VERSION,
    design,
    seed,
    cohort: cohort.hash,
    cells,
    warnings: count < cells ? [`${gap} Each factor is balanced, but some go together.`] : [],
    vignettes: cohort.vignettes,
  };
}
