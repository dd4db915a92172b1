import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { sum } from "simple-statistics";
import { shippedPath } from "../io/installation.ts";
import type { Source } from "../transcripts/reading.ts";
import work, { type BatchReply, type BatchTask } from "./worker.ts";

/** Below this, starting threads costs more than they save. */
const BYTES_WORTH_THREADS = 12_000_000;
const BATCHES_WORTH_THREADS = 48;
/** Each thread holds its own vocabulary and weights, and one main thread can feed only so many. */
const MOST_DEFAULT_THREADS = 8;

export function isLargeInput(sources: readonly Source[]): boolean {
  return sum(sources.map(({ bytes }) => bytes)) > BYTES_WORTH_THREADS;
}

/** Runs tasks on this thread until the input proves large, and on workers after that. */
export class Pool {
  readonly threads: number;
  private workers: Promise<Piscina<BatchTask, BatchReply>> | undefined;
  private tasks = 0;

  constructor(
    jobs: number | undefined,
    private readonly isKnownLarge: boolean,
  ) {
    this.threads = jobs ?? Math.min(availableParallelism(), MOST_DEFAULT_THREADS);
  }

  async run(task: BatchTask): Promise<BatchReply> {
    // The size of a pipe or a compressed file shows only as it is read.
    const isLarge = this.isKnownLarge || ++this.tasks > BATCHES_WORTH_THREADS;
    if (this.threads === 1 || !isLarge) return work(task);
    this.workers ??= this.start();
    return (await this.workers).run(task);
  }

  async close(): Promise<void> {
    const workers = await this.workers;
    // After a failure, a reply may still arrive for a task that has been abandoned, which Piscina reports as an error.
    await workers?.on("error", () => {}).destroy();
  }

  private async start(): Promise<Piscina<BatchTask, BatchReply>> {
    const { Piscina } = await import("piscina");
    return new Piscina({
      filename: shippedPath("dist/fingerprint/worker.js"),
      minThreads: this.threads,
      maxThreads: this.threads,
      concurrentTasksPerWorker: 2,
      // Half the default, which still holds a batch.
      resourceLimits: { maxYoungGenerationSizeMb: 24 },
      // The caller's flags, such as --input-type, may not suit a worker.
      execArgv: [],
    });
  }
}
