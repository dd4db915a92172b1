import { sum } from "simple-statistics";
import type { Population } from "../fingerprint/population.ts";
import { PsifiError } from "../io/errors.ts";
import { readBatches } from "../transcripts/read.ts";
import type { Source } from "../transcripts/reading.ts";
import { Collector } from "./collector.ts";
import type { MeasureOptions } from "./options.ts";
import type { Plan } from "./plan.ts";
import { Pool } from "./pool.ts";
import type { Reply } from "./worker.ts";

export interface Measured {
  settings: Population[];
  inputHash: string;
  warnings: string[];
}

/** Enough that no thread waits, and few enough that memory stays flat. */
const BATCHES_AHEAD_PER_THREAD = 3;

/** Reads, measures and labels transcripts. */
export async function measureSources(
  sources: readonly Source[],
  plan: Plan,
  options: MeasureOptions,
): Promise<Measured> {
  const collector = new Collector(plan);
  const warnings: string[] = [];
  if (plan.labeler === "llm") {
    const { collectWithLlm } = await import("./measure-with-llm.ts");
    warnings.push(...(await collectWithLlm(sources, collector, plan, options)));
  } else await collect(sources, collector, plan, options);
  const settings = sources.flatMap((source) => collector.populationsOf(source));
  return { settings, inputHash: collector.inputHash, warnings: [...collector.warnings, ...warnings] };
}

async function collect(
  sources: readonly Source[],
  collector: Collector,
  plan: Plan,
  options: MeasureOptions,
): Promise<void> {
  const totalBytes = sum(sources.map((source) => source.bytes));
  const pool = new Pool(options.jobs, totalBytes);
  const pending: { source: Source; bytes: number; reply: Promise<Reply> }[] = [];
  let doneBytes = 0;

  // Replies are taken in the input's order, so that the first bad record is the one reported on any number of threads.
  async function takeAllBut(count: number): Promise<void> {
    for (const { source, bytes, reply } of pending.splice(0, Math.max(0, pending.length - count))) {
      const answer = await reply;
      if ("refusal" in answer) throw new PsifiError(answer.refusal);
      for (const part of answer.parts) collector.add(source, part);
      doneBytes += bytes;
      if (doneBytes < totalBytes) options.onProgress?.("Measuring", doneBytes, totalBytes);
    }
  }

  try {
    for (const source of sources) {
      for await (const batch of readBatches(source, options)) {
        const reply = pool.run({ batch, plan, highestLots: collector.highestLots });
        // It is awaited in its turn, unless an earlier batch fails first.
        reply.catch(() => {});
        pending.push({ source, bytes: batch.bytes, reply });
        await takeAllBut(pool.threads * BATCHES_AHEAD_PER_THREAD);
      }
    }
    await takeAllBut(0);
  } finally {
    options.onProgress?.("Measuring", totalBytes, totalBytes);
    await pool.close();
  }
}
