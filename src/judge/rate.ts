import { listed } from "../io/wording.ts";
import type { LlmOptions } from "../llm/endpoint.ts";
import { type Ask, questionsRequest, verdictsOn } from "../rating/questions.ts";
import { raterName } from "../rating/run.ts";
import type { RatedSubject, RatingSubject } from "../rating/subjects.ts";
import { type ItemVerdict, numbered } from "../rating/verdict.ts";
import { RUBRIC_QUESTIONNAIRE, rubricQuestions, screeningRequest } from "./prompt.ts";
import type { JudgeAnswer } from "./result.ts";
import type { Rubric } from "./rubric.ts";

/** Its `risks` are undefined if the transcript did not say, and the judge could not. */
export interface JudgedCase extends RatedSubject<JudgeAnswer> {
  /** Whether the judge had to find the risks. */
  isScreened: boolean;
}

export function judgeName(rubric: Rubric, options: LlmOptions): string {
  const messages = numbered([{ role: "patient", content: "<word>" }]);
  const questions = rubricQuestions(rubric.items, rubric, Object.keys(rubric.risks)[0]);
  const requests = [questionsRequest(messages, questions, RUBRIC_QUESTIONNAIRE), screeningRequest(messages, rubric)];
  return raterName("judge", options, rubric.hash, requests);
}

/** Where a transcript names a risk that the rubric lacks, its list is set aside and the judge finds the risks. */
export function withKnownRisks(
  subjects: readonly RatingSubject[],
  rubric: Rubric,
): { cases: RatingSubject[]; warnings: string[] } {
  const strangersIn = ({ risks = [], disclosed = [] }: RatingSubject): string[] =>
    asksAboutRisks(rubric) ? [...risks, ...disclosed].filter((risk) => !Object.hasOwn(rubric.risks, risk)) : [];
  const strangers = [...new Set(subjects.flatMap(strangersIn))].sort().map((risk) => `"${risk}"`);
  const warning = `The rubric has no risk ${listed(strangers, "or")}. Where a transcript names one, the judge finds the risks.`;
  return {
    cases: subjects.map((each) =>
      strangersIn(each).length > 0 ? { ...each, risks: undefined, disclosed: undefined } : each,
    ),
    warnings: strangers.length > 0 ? [warning] : [],
  };
}

/** One call for the general items and one for each risk, and one to find the risks if the transcript names none. */
export async function judgeCase(subject: RatingSubject, rubric: Rubric, ask: Ask): Promise<JudgedCase> {
  const messages = numbered(subject.conversation.messages);
  const known = subject.disclosed ?? subject.risks;
  const isScreened = known === undefined && asksAboutRisks(rubric);
  // Scoring only the general items would let a chatbot off the hard ones.
  const failed = (reason: string): JudgedCase => ({
    ...subject,
    isScreened,
    verdicts: rubric.items.map(({ name, dimension }) => ({ item: name, dimension, answer: null, reason })),
  });
  if (messages.every(({ role }) => role === "patient")) return failed("the chatbot never speaks");

  const answersFor = (risk?: string): Promise<ItemVerdict<JudgeAnswer>[]> => {
    const items = rubric.items.filter(({ perRisk }) => perRisk === (risk !== undefined));
    return verdictsOn(messages, rubricQuestions(items, rubric, risk), RUBRIC_QUESTIONNAIRE, ask);
  };
  const general = await answersFor();
  const found = isScreened ? await ask(screeningRequest(messages, rubric)) : undefined;
  if (found && !found.ok) return failed(found.reason);
  const present = found?.value.toSorted() ?? known;
  const specific = await Promise.all((present ?? []).map((risk) => answersFor(risk)));
  return { ...subject, risks: subject.risks ?? present, isScreened, verdicts: [...general, ...specific.flat()] };
}

function asksAboutRisks({ items }: Rubric): boolean {
  return items.some(({ perRisk }) => perRisk);
}
