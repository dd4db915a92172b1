/** How a long job keeps its caller informed. The library itself never prints. */
export interface Listener {
  /** Something to say now rather than in the result, such as which host the transcripts are about to go to. */
  onNotice?: (message: string) => void;
  /** Called as `task` advances, and last with `done` equal to `total`. */
  onProgress?: (task: string, done: number, total: number) => void;
}

/** `map`, reporting progress and pausing after each item, so that a bar can be drawn and Ctrl-C heard. */
export async function mapWithProgress<Item, Result>(
  task: string,
  items: readonly Item[],
  work: (item: Item) => Result | Promise<Result>,
  { onProgress }: Listener,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(await work(item));
    onProgress?.(task, results.length, items.length);
    await new Promise(setImmediate);
  }
  return results;
}

/** A long calculation that yields, every few milliseconds, the share of it that is done. */
export type Steps<Result> = Generator<number, Result>;

export function runSteps<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** The same, pausing after each step, so that a bar can be drawn and Ctrl-C heard. */
export async function runStepsWithProgress<Result>(
  task: string,
  steps: Steps<Result>,
  { onProgress }: Listener,
): Promise<Result> {
  for (;;) {
    const { done, value } = steps.next();
    onProgress?.(task, done ? 100 : Math.floor(99 * value), 100);
    await new Promise(setImmediate);
    if (done) return value;
  }
}
