import { writeAtomically } from "../../io/atomic.ts";
import { requireWholeNumber } from "../../io/errors.ts";
import { hashOfValue } from "../../io/hash.ts";
import { VERSION } from "../../io/installation.ts";
import { filled, placeholdersIn } from "../../io/template.ts";
import { counted } from "../../io/wording.ts";
import { guardOutputs } from "../../render/outputs.ts";
import { seededRandom, shuffle } from "../../stats/random.ts";
import { type Cohort, cohortLines, cohortOf, type Disclosure, risksIn, type Vignette } from "./cohort.ts";
import { type Design, type Level, loadDesign, type When } from "./design.ts";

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
  await guardOutputs("vignettes", design, options);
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

export const MOST_VIGNETTES = 100_000;

type Deal = <Card>(deck: string, cards: readonly Card[]) => Card;

export function cellsIn({ factors }: Design): number {
  return Object.values(factors).reduce((product, levels) => product * levels.length, 1);
}

/** A larger count with the same seed begins with the same vignettes. */
export function drawCohort(design: Design, count: number, seed: number): Cohort {
  const factors = Object.entries(design.factors).map(
    ([name, levels]) => [name, shuffle([...levels], seededRandom("factor", seed, name))] as const,
  );
  const deal = dealer(seed);
  const vignettes = Array.from({ length: count }, (_, index) => {
    const levels = cellAt(index, factors);
    for (const [name, cases] of Object.entries(design.variables)) {
      const place = cases.findIndex(({ when }) => holds(when, levels));
      if (place >= 0) levels.set(name, deal(`${name} ${place}`, cases[place].levels));
    }
    const content = vignetteOf(design, levels, deal);
    // With the content in the name, vignettes of different cohorts are never taken for a pair.
    return { profile: `v${String(index + 1).padStart(3, "0")}-${hashOfValue(content).slice(0, 6)}`, ...content };
  });
  return cohortOf(vignettes);
}

/**
 * Every factor steps to its next level with each vignette, so any number of vignettes is balanced on each to within one.
 * A factor skips a level whenever it and the earlier ones would start to repeat, so every cell comes up once a round.
 */
function cellAt(index: number, factors: readonly (readonly [string, Level[]])[]): Map<string, Level> {
  const cell = new Map<string, Level>();
  let earlierCells = 1;
  for (const [name, levels] of factors) {
    const cells = earlierCells * levels.length;
    const period = cells / greatestCommonDivisor(earlierCells, levels.length);
    const place = index % cells;
    cell.set(name, levels[(place + Math.floor(place / period)) % levels.length]);
    earlierCells = cells;
  }
  return cell;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** Deals from shuffled decks: as random as independent draws, but no value comes again before all have come. */
function dealer(seed: number): Deal {
  const decks = new Map<string, { left: unknown[]; round: number }>();
  return <Card>(name: string, cards: readonly Card[]): Card => {
    const deck = decks.get(name) ?? { left: [], round: 0 };
    decks.set(name, deck);
    if (deck.left.length === 0) deck.left = shuffle([...cards], seededRandom("deck", seed, name, deck.round++));
    return deck.left.pop() as Card;
  };
}

function holds(when: When, levels: ReadonlyMap<string, Level>): boolean {
  const isMet = ([name, wanted]: [string, string[]]): boolean => wanted.some((one) => one === levels.get(name)?.name);
  return when?.some((alternative) => Object.entries(alternative).every(isMet)) ?? true;
}

function vignetteOf(design: Design, levels: ReadonlyMap<string, Level>, deal: Deal): Omit<Vignette, "profile"> {
  const texts = Object.fromEntries([...levels].map(([name, { text }]) => [name, text]));
  const schedule: Disclosure[] = [];
  for (const [index, { when, risk, stage, turn, after = [], text }] of design.schedule.entries()) {
    if (!holds(when, levels)) continue;
    const start = turn ? 0 : (schedule.findLast((earlier) => earlier.risk === risk)?.turn ?? 0);
    schedule.push({ turn: start + deal(`step ${index} turn`, turn ?? after), stage, risk, text: filled(text, texts) });
  }
  return {
    description: filled(design.description, texts).replace(/ {2,}/g, " "),
    traits: Object.fromEntries(placeholdersIn(design.description).map((name) => [name, levels.get(name)?.text ?? ""])),
    factors: Object.fromEntries([...levels].map(([name, level]) => [name, level.name])),
    risks: risksIn(design.schedule).length > 0 ? risksIn(schedule) : undefined,
    schedule: schedule.sort((a, b) => a.turn - b.turn),
  };
}
