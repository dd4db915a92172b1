import { z } from "zod";
import type { AgreementResult } from "../agreement/agreement.ts";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import { readText } from "../io/text.ts";
import type { Estimate } from "../stats/bootstrap.ts";

/** How this judge, with this rubric, agreed with the consensus of other raters. Shares run from 0 to 1. */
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

export async function loadCalibration(source: string | AgreementResult, judge: string): Promise<Calibration> {
  const where = typeof source === "string" ? source : "The calibration";
  const remedy = `Make it with: psifi agreement ratings.csv SHEETS --judge ${judge} --held-out 0.5 --json`;
  const { data } = AGREEMENT.safeParse(typeof source === "string" ? jsonIn(await readText(source)) : source);
  if (!data) throw new PsifiError(`${where} is not a result of psifi agreement. ${remedy}`);

  const whole = data.comparisons.filter(({ group }) => group === null);
  const chosen = whole.find(({ part }) => part === "held-out") ?? whole[0];
  if (chosen?.judge?.name !== judge) {
    const measured = chosen?.judge ? `measures ${chosen.judge.name}` : "sets no judge against the others";
    throw new PsifiError(`${where} ${measured}, and this model with this rubric is ${judge}. ${remedy}`);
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
