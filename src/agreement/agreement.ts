import { PsifiError } from "../io/errors.ts";
import { groupedInOrder, inNaturalOrder } from "../io/grouping.ts";
import { VERSION } from "../io/installation.ts";
import { counted, listed } from "../io/wording.ts";
import { RESAMPLES } from "../stats/bootstrap.ts";
import { type AgreementComparison, type ComparisonOptions, comparisonsOf, isHeldOut } from "./comparisons.ts";
import { panelOf, type RatingPanel, ratersOf } from "./panel.ts";
import { type AgreementInput, type RatingOptions, readRatings } from "./read-ratings.ts";

export interface AgreementResult {
  kind: "agreement";
  schema: 1;
  version: string;
  seed: number;
  /** Behind each interval. */
  resamples: number;
  /** One for each label, part and group; the whole of the first label comes first. */
  comparisons: AgreementComparison[];
  /** With `heldOut`: the conversations to keep away from any tuning of the judge. */
  heldOut?: { share: number; conversations: string[] };
  warnings: string[];
}

export type { AgreementInput } from "./read-ratings.ts";

export interface AgreementOptions extends RatingOptions, ComparisonOptions {
  /** Leave out all raters but these. */
  raters?: readonly string[];
  /** Labels that mean "not rated". */
  missing?: readonly string[];
}

/** How well raters, labelers and judges agree. The ratings of all the inputs are pooled. */
export async function agreement(
  inputs: AgreementInput | readonly AgreementInput[],
  options: AgreementOptions = {},
): Promise<AgreementResult> {
  const { judge, heldOut: share, seed = 0 } = options;
  if (share !== undefined && !(share > 0 && share < 1)) {
    throw new PsifiError("--held-out is a share of the conversations, between 0 and 1, such as 0.5.");
  }
  const { ratings: all, warnings } = await readRatings([inputs].flat(), options);
  const present = inNaturalOrder(all.map(({ rater }) => rater));
  const chosen = options.raters ? [...options.raters, ...(judge === undefined ? [] : [judge])] : present;
  const stranger = [...chosen, judge].find((name) => name !== undefined && !present.includes(name));
  if (stranger !== undefined) throw new PsifiError(`There is no rater "${stranger}". There are ${listed(present)}.`);

  const ratings = options.raters ? all.filter(({ rater }) => chosen.includes(rater)) : all;
  const asked = [...groupedInOrder(ratings, ({ question }) => question)].map(([question, answers]) =>
    panelOf(question, answers, options.missing ?? []),
  );
  // Not every labeler gives emotion. Unless it was asked for, it comes last, and only where two raters gave it.
  const isExtra = ({ question }: RatingPanel): boolean => question === "emotion" && !options.labelColumn;
  const panels = [
    ...asked.filter((panel) => !isExtra(panel)),
    ...asked.filter((panel) => isExtra(panel) && panel.items.some(({ labels }) => labels.size > 1)),
  ];
  warnings.push(
    ...panels.flatMap((panel) => panel.warnings),
    ...overlapWarnings(panels, chosen),
    ...panels.flatMap(mismatchWarnings),
  );
  const comparisons = panels.flatMap((panel) => comparisonsOf(panel, options));

  const named = inNaturalOrder(ratings.flatMap(({ conversation }) => conversation ?? []));
  const heldOut = share ? { share, conversations: named.filter((name) => isHeldOut(name, options)) } : undefined;
  return { kind: "agreement", schema: 1, version: VERSION, seed, resamples: RESAMPLES, comparisons, heldOut, warnings };
}

/** Names the raters who can be compared with nobody, and refuses if that is all of them. */
function overlapWarnings(panels: readonly RatingPanel[], raters: readonly string[]): string[] {
  const items = panels.flatMap((panel) => panel.items);
  const active = new Set(ratersOf(items));
  const compared = new Set(ratersOf(items.filter(({ labels }) => labels.size > 1)));
  const problems = raters
    .filter((rater) => !compared.has(rater))
    .map((rater) => (active.has(rater) ? `${rater} shares no item with another rater` : `${rater} gave no labels`));
  if (compared.size > 0) return problems.map((problem) => `${problem}.`);
  throw new PsifiError(
    `No item has two ratings: ${listed(problems, "and", 3) || "there are no rows"}. Give a table with two or more ` +
      "raters (--item-column and --rater-column name its columns), or two files that label the same conversations.",
  );
}

/** A sample against a whole run leaves one side with spare items. If several have some, their names may differ. */
function mismatchWarnings({ question, items }: RatingPanel): string[] {
  const spare = groupedInOrder(
    items.filter(({ labels }) => labels.size === 1),
    ({ labels }) => [...labels.keys()][0],
  );
  if (spare.size < 2) return [];
  const counts = [...spare].map(([rater, own]) => `${counted(own.length, "item")} by ${rater}`);
  return [`${question}: nobody else rated ${listed(counts)}. Check that the items have the same names, or text.`];
}
