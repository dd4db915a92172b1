import { openPanel } from "../baselines/open.ts";
import { openInputs } from "../fingerprint/inputs.ts";
import { readAll, toLabel } from "../fingerprint/measure.ts";
import type { ScoreOptions } from "../fingerprint/plan.ts";
import { parseShard, planMeasuring } from "../fingerprint/plan.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { type LlmPlan, planLabelling } from "../instruments/labelers/llm.ts";
import { PsifiError } from "../io/errors.ts";
import type { Input } from "../transcripts/reading.ts";

export interface DryRun extends LlmPlan {
  kind: "dry-run";
  schema: 1;
}

/** What the LLM labeler would send for these inputs and, if they are to be scored, for the baseline. */
export async function dryRun(
  inputs: readonly Input[],
  options: ScoreOptions & { shard?: string },
  { turns, scored, against }: { turns: number; scored: boolean; against?: Input },
): Promise<DryRun> {
  const plan = await planMeasuring(options);
  if (!isLlmLabeler(plan.signature.labeler))
    throw new PsifiError("--dry-run counts the calls of --labeler llm; this run makes none.");
  const texts = await readAll((await openInputs(inputs)).transcripts, options);
  if (against) texts.push(...(await readAll((await openInputs([against], "against")).transcripts, options)));
  if (scored) {
    const { members } = await openPanel(options.baseline, plan, options);
    for (const member of members) texts.push(...(await readAll(member.inputs.transcripts, member.options)));
  }
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const calls = planLabelling(toLabel(texts, { ...plan, shard }), { ...options, turns: options.turns ?? turns });
  return { kind: "dry-run", schema: 1, ...calls };
}
