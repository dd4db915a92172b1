import { counted } from "../../io/wording.ts";
import { LlmClient } from "../../llm/client.ts";
import type { ChatRequest } from "../../llm/converse.ts";
import type { TransportOptions } from "../../llm/transport.ts";
import type { LlmPlan, LlmUsage } from "../../llm/usage.ts";
import type { Case, JudgedCase } from "./case.ts";
import { rate } from "./rate.ts";
import type { Rubric } from "./rubric.ts";

export async function rateAll(
  cases: readonly Case[],
  rubric: Rubric,
  options: TransportOptions,
): Promise<{ judged: JudgedCase[]; usage: LlmUsage; warnings: string[] }> {
  const client = new LlmClient(options);
  const judged: JudgedCase[] = [];
  const waiting = cases.entries();
  let done = 0;
  // A few conversations at a time, so that a large run does not hold every prompt in memory.
  const work = async (): Promise<void> => {
    for (const [place, subject] of waiting) {
      judged[place] = await rate(subject, rubric, (request) => client.chat(request));
      options.onProgress?.("Judging", ++done, cases.length);
    }
  };
  await Promise.all(Array.from({ length: options.concurrency ?? 8 }, work));
  return { judged, usage: client.usage, warnings: client.warnings };
}

/** Follows the cache as far as it goes, and counts the calls that come next. Sends nothing. */
export async function planRating(
  cases: readonly Case[],
  rubric: Rubric,
  options: TransportOptions,
): Promise<LlmPlan & { warnings: string[] }> {
  const client = new LlmClient(options);
  const requests: ChatRequest<unknown>[] = [];
  let unscreened = 0;
  for (const subject of cases) {
    const { isScreened, risks } = await rate(subject, rubric, async (request) => {
      requests.push(request);
      return client.isCached(request) ? client.chat(request) : { ok: false, reason: "not sent" };
    });
    if (isScreened && !risks) unscreened++;
  }
  const more = `Each risk that the judge finds in ${counted(unscreened, "conversation")} will take one more call.`;
  return { ...client.plan(requests), warnings: unscreened > 0 ? [more] : [] };
}
