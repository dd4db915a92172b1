import { PsifiError } from "../io/errors.ts";
import { type Batch, parseBatch } from "../transcripts/read.ts";
import { type MeasuredPart, measureTexts } from "./measure-batch.ts";
import type { Plan } from "./plan.ts";

export interface Task {
  batch: Batch;
  plan: Plan;
  highestLots: ReadonlyMap<string, string>;
}

/** An error loses its class between threads, so one meant for the user travels as its message. */
export type Reply = { parts: MeasuredPart[] } | { refusal: string };

export default async function work({ batch, plan, highestLots }: Task): Promise<Reply> {
  try {
    return { parts: measureTexts(await parseBatch(batch), plan, highestLots) };
  } catch (error) {
    if (error instanceof PsifiError) return { refusal: error.message };
    throw error;
  }
}
