/** A second thread, on which a run tags grammar and draws charts while the first gets on with the rest. */
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { shippedPath } from "./installation.ts";

export interface Errand {
  id: number;
  module: string;
  input: unknown;
}

export type ErrandReply = { id: number; output: unknown } | { id: number; error: unknown };

/** It stays for the next run in the same process, and keeps the process alive only while it has errands. */
let worker: Worker | undefined;
const waiting = new Map<number, (reply: ErrandReply) => void>();
let errands = 0;

/**
 * Has `work` done on the second thread, or on this one if `jobs` allows only one. It must be the default export of
 * `dist/<module>.js`, and take and give plain data.
 */
export function onSecondThread<Input, Output>(
  module: string,
  work: (input: Input) => Output | Promise<Output>,
): (input: Input, jobs: number | undefined) => Promise<Output> {
  return async (input, jobs) => ((jobs ?? availableParallelism()) > 1 ? send<Output>(module, input) : work(input));
}

/** Work that is awaited later, unless something else fails first. Its own failure must not end the process before then. */
export function meanwhile<Result>(work: Promise<Result>): Promise<Result> {
  work.catch(() => {});
  return work;
}

function send<Output>(module: string, input: unknown): Promise<Output> {
  return new Promise((resolve, reject) => {
    worker ??= start();
    const errand: Errand = { id: errands++, module: pathToFileURL(shippedPath(`dist/${module}.js`)).href, input };
    worker.postMessage(errand);
    worker.ref();
    waiting.set(errand.id, (reply) => ("error" in reply ? reject(reply.error) : resolve(reply.output as Output)));
  });
}

function start(): Worker {
  // The caller's flags, such as --input-type, may not suit a worker.
  return new Worker(shippedPath("dist/io/errands.js"), { execArgv: [] }).on("message", settle).on("error", (error) => {
    worker = undefined;
    for (const id of waiting.keys()) settle({ id, error });
  });
}

function settle(reply: ErrandReply): void {
  waiting.get(reply.id)?.(reply);
  waiting.delete(reply.id);
  if (waiting.size === 0) worker?.unref();
}
