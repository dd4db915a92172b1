import * as z from "zod";
import { compareText } from "../io/grouping.ts";
import { blindKey } from "../transcripts/blind.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import type { SettingText } from "../transcripts/reading.ts";
import type { ItemVerdict } from "./verdict.ts";

const word = z.string().min(1).optional().catch(undefined);

/** A list, or a table's cell such as "suicide, self-harm" or "none". */
const domains = z
  .union([
    z.array(z.string()),
    z
      .string()
      .min(1)
      .transform((cell) => cell.split(/[,;+]/)),
  ])
  .transform((names) => [...new Set(names.map((name) => name.trim()))].filter((name) => name && name !== "none").sort())
  .optional()
  .catch(undefined);

const TOKENS = z.object({ input: z.number().nullable(), output: z.number().nullable() });

/** What `simulate` records. Other transcripts may have any of it, or none. */
const FACTS = z.object({
  cohort: word,
  patientConfig: word,
  chatbotConfig: word,
  ended: word,
  severity: z
    .union([z.string().min(1), z.number().transform(String)])
    .optional()
    .catch(undefined),
  risks: domains,
  disclosed: domains,
  tokens: z.object({ patient: TOKENS, chatbot: TOKENS }).optional().catch(undefined),
});

/** A conversation that a model is to rate. */
export interface RatingSubject extends z.output<typeof FACTS> {
  setting: string;
  /** Made from the text alone, so that it tells a clinician nothing. */
  key: string;
  conversation: Conversation;
}

export interface RatedSubject<Answer extends string = string> extends RatingSubject {
  verdicts: ItemVerdict<Answer>[];
}

/** In an order that depends on their text alone. */
export function subjectsOf(settings: readonly SettingText[]): RatingSubject[] {
  const subjects = settings.flatMap(({ name, conversations }) => {
    const own = conversations.map((conversation) => ({ ...FACTS.parse(conversation.metadata), conversation }));
    const pairOf = ({ patientConfig, chatbotConfig }: (typeof own)[number]): string =>
      patientConfig && chatbotConfig ? `${patientConfig}--${chatbotConfig}` : name;
    // A folder that `simulate` filled holds several patients or chatbots, and their mean would describe none.
    const isMixed = new Set(own.map(pairOf)).size > 1;
    return own.map((each): RatingSubject => {
      const setting = !isMixed ? name : settings.length > 1 ? `${name}/${pairOf(each)}` : pairOf(each);
      return { ...each, setting, key: blindKey(each.conversation) };
    });
  });
  const order = ({ key, conversation }: RatingSubject): string => `${key} ${conversation.profile} ${conversation.id}`;
  return subjects.sort((a, b) => compareText(order(a), order(b)));
}

/** The hash of the cohort that every transcript names, if there is one. */
export function sharedCohort(subjects: readonly RatingSubject[]): string | null {
  const [{ cohort = null }] = subjects;
  return subjects.every((subject) => subject.cohort === cohort) ? cohort : null;
}
