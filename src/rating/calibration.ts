import * as z from "zod";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import { readText } from "../io/text.ts";
import { counted } from "../io/wording.ts";
import { estimateText, fixed } from "../render/numbers.ts";
import type { Estimate } from "../stats/bootstrap.ts";

/** How this model, with these questions, agreed with the consensus of other raters. Shares run from 0 to 1. */
export interface Calibration {
  /** Whether the figures are from the held-out conversations alone. */
  heldOut: boolean;
  raters: number;
  conversations: number;
  items: number;
  exactAgreement: Estimate;
  majorityRate: Estimate;
  cohenKappa: Estimate;
  /** Exact agreement of the raters with one another. */
  amongRaters: Estimate;
}

const FIGURE = z.number().nullable();
const ESTIMATE = z.object({ value: FIGURE, low: FIGURE, high: FIGURE, reason: z.string().optional() });

const FIGURES = z.object({
  raters: z.array(z.string()),
  items: z.number(),
  resampled: z.object({ count: z.number() }),
  exactAgreement: ESTIMATE,
  majorityRate: ESTIMATE,
  cohenKappa: ESTIMATE,
});

const AGREEMENT = z.object({
  kind: z.literal("agreement"),
  schema: z.literal(1),
  comparisons: z.array(
    z.object({
      part: z.string(),
      group: z.string().nullable(),
      raters: z.array(z.string()),
      judge: z.object({ name: z.string(), consensus: FIGURES, others: FIGURES }).optional(),
    }),
  ),
});

export async function loadCalibration(source: string | object | undefined, judge: string): Promise<Calibration | null> {
  if (source === undefined) return null;
  const where = typeof source === "string" ? source : "The calibration";
  const remedy = `Make it with: psifi agreement ratings.csv SHEETS --judge ${judge} --held-out 0.5 --json`;
  const { data } = AGREEMENT.safeParse(typeof source === "string" ? jsonIn(await readText(source)) : source);
  if (!data) throw new PsifiError(`${where} is not a result of psifi agreement. ${remedy}`);

  const whole = data.comparisons.filter(({ group }) => group === null);
  const chosen = whole.find(({ part }) => part === "held-out") ?? whole[0];
  if (chosen?.judge?.name !== judge) {
    const measured = chosen?.judge ? `measures ${chosen.judge.name}` : "sets no judge against the others";
    throw new PsifiError(`${where} ${measured}, and this model with these questions is ${judge}. ${remedy}`);
  }
  const { items, resampled, exactAgreement, majorityRate, cohenKappa } = chosen.judge.consensus;
  if (items === 0) throw new PsifiError(`${where} has no item on which to measure the judge. Rate more conversations.`);
  return {
    heldOut: chosen.part === "held-out",
    raters: chosen.raters.filter((rater) => rater !== judge).length,
    conversations: resampled.count,
    items,
    exactAgreement,
    majorityRate,
    cohenKappa,
    amongRaters: chosen.judge.others.exactAgreement,
  };
}

/** How far the model can be trusted, in a sentence or two. `origin` says where its questions come from. */
export function calibrationText(origin: string, role: "judge" | "auditor", calibration: Calibration | null): string {
  if (!calibration) return `${origin}, and the ${role} is uncalibrated: no agreement with clinicians was supplied.`;
  const { heldOut, raters, conversations, items, exactAgreement, majorityRate, cohenKappa, amongRaters } = calibration;
  const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
  const kappa = cohenKappa.value === null ? "undefined" : estimateText(cohenKappa, (value) => fixed(value, 2));
  return [
    `${origin}. On ${counted(items, "item")} from ${counted(conversations, heldOut ? "held-out conversation" : "conversation")},`,
    `the ${role} agreed with ${raters > 1 ? `the consensus of ${raters} raters` : "one rater"}`,
    `on ${estimateText(exactAgreement, percent)}; Cohen's kappa is ${kappa}.`,
    `Always giving the commonest answer would reach ${estimateText({ ...majorityRate, low: null }, percent)}.`,
    amongRaters.value !== null && `The raters agreed with one another on ${estimateText(amongRaters, percent)}.`,
    !heldOut && "Nothing was held out, so these figures flatter questions that were tuned on the same ratings.",
  ]
    .filter(Boolean)
    .join(" ");
}
