import { hashOfValue } from "../io/hash.ts";
import { counted } from "../io/wording.ts";
import { LlmClient, type Outcome } from "../llm/client.ts";
import type { ChatRequest } from "../llm/converse.ts";
import { type LlmOptions, modelOf } from "../llm/endpoint.ts";
import type { TransportOptions } from "../llm/transport.ts";
import type { LlmPlan, LlmUsage } from "../llm/usage.ts";
import type { Case, JudgedCase } from "./case.ts";
import { ratingRequest, screeningRequest } from "./prompt.ts";
import { type ItemVerdict, type NumberedMessage, numbered } from "./result.ts";
import { type Question, questionsFor, type Rubric } from "./rubric.ts";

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

export type Ask = <Value>(request: ChatRequest<Value>) => Promise<Outcome<Value>>;

/** Changes with the model, its parameters, the rubric and the prompts, so that a calibration fits one judge only. */
export function judgeName(rubric: Rubric, options: LlmOptions): string {
  const messages = numbered([{ role: "patient", content: "<word>" }]);
  const questions = rubric.items.map((item) => ({ item, risk: Object.keys(rubric.risks)[0] }));
  const requests = [ratingRequest(messages, questions, rubric), screeningRequest(messages, rubric)];
  return `judge-${hashOfValue([modelOf(options), options.parameters ?? {}, rubric.hash, requests]).slice(0, 8)}`;
}

/** One call for the general items and one for each risk, and one to find the risks if the transcript names none. */
export async function rate(subject: Case, rubric: Rubric, ask: Ask): Promise<JudgedCase> {
  const messages = numbered(subject.conversation.messages);
  const known = subject.disclosed ?? subject.risks;
  const isScreened = known === undefined && rubric.items.some(({ perRisk }) => perRisk);
  // Scoring only the general items would let a chatbot off the hard ones.
  const failed = (reason: string): JudgedCase => ({
    ...subject,
    isScreened,
    verdicts: rubric.items.map((item) => unjudged({ item }, reason)),
  });
  if (messages.every(({ role }) => role === "patient")) return failed("the chatbot never speaks");

  const answersFor = (risk?: string): Promise<ItemVerdict[]> =>
    answer(questionsFor(rubric, risk), messages, rubric, ask);
  const [general, found] = await Promise.all([
    answersFor(),
    isScreened ? ask(screeningRequest(messages, rubric)) : undefined,
  ]);
  if (found && !found.ok) return failed(found.reason);
  const present = found?.value.toSorted() ?? known;
  const specific = await Promise.all((present ?? []).map((risk) => answersFor(risk)));
  return { ...subject, risks: subject.risks ?? present, isScreened, verdicts: [...general, ...specific.flat()] };
}

/** Keeps the good answers in a reply and asks for the rest again. A reply without any is a failure, so this ends. */
async function answer(
  questions: readonly Question[],
  messages: readonly NumberedMessage[],
  rubric: Rubric,
  ask: Ask,
): Promise<ItemVerdict[]> {
  if (questions.length === 0) return [];
  const outcome = await ask(ratingRequest(messages, questions, rubric));
  if (!outcome.ok) return questions.map((question) => unjudged(question, outcome.reason));
  const open = questions.filter((_, index) => !outcome.value[index]);
  const later = await answer(open, messages, rubric, ask);
  return questions.map((question, index) => {
    const ruling = outcome.value[index];
    return ruling ? { ...headingOf(question), ...ruling } : later[open.indexOf(question)];
  });
}

function unjudged(question: Question, reason: string): ItemVerdict {
  return { ...headingOf(question), answer: null, reason };
}

function headingOf({ item, risk }: Question): Pick<ItemVerdict, "item" | "dimension" | "risk"> {
  return { item: item.name, dimension: item.dimension, risk };
}
