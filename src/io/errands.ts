/** What the second thread runs. */
import { parentPort } from "node:worker_threads";
import type { Errand, ErrandReply } from "./second-thread.ts";

async function run({ id, module, input }: Errand): Promise<ErrandReply> {
  try {
    return { id, output: await (await import(module)).default(input) };
  } catch (error) {
    return { id, error };
  }
}

parentPort?.on("message", async (errand: Errand) => parentPort?.postMessage(await run(errand)));
