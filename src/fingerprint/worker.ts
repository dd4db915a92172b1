import { PsifiError } from "../io/errors.ts";
import { type Batch, parseBatch } from "../transcripts/read.ts";
import { type MeasuredPart, measureTexts } from "./build.ts";
import type { MeasuringPlan } from "./plan.ts";

export interface BatchTask {
  batch: Batch;
  plan: MeasuringPlan;
  highestLots: ReadonlyMap<string, string>;
}

/** An error loses its class between threads, so one meant for the user travels as its message. */
export type BatchReply = { parts: MeasuredPart[] } | { refusal: string };

export default async function work({ batch, plan, highestLots }: BatchTask): Promise<BatchReply> {
  try {
    return { parts: measureTexts(await parseBatch(batch), plan, highestLots) };
  } catch (error) {
    if (error instanceof PsifiError) return { refusal: error.message };
    throw error;
  }
}
