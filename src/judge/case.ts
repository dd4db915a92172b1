import { z } from "zod";
import { listed } from "../io/wording.ts";
import { blindKey } from "../transcripts/blind.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import type { SettingText } from "../transcripts/reading.ts";
import type { ItemVerdict } from "./result.ts";
import type { Rubric } from "./rubric.ts";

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
  severity: z
    .union([z.string().min(1), z.number().transform(String)])
    .optional()
    .catch(undefined),
  risks: domains,
  disclosed: domains,
  tokens: z.object({ patient: TOKENS, chatbot: TOKENS }).optional().catch(undefined),
});

/** A conversation that is to be judged. */
export interface Case extends z.output<typeof FACTS> {
  setting: string;
  /** Made from the text alone, so that it tells a clinician nothing. */
  key: string;
  conversation: Conversation;
}

export interface JudgedCase extends Case {
  /** Undefined if the transcript did not say, and the judge could not. */
  risks?: string[];
  /** Whether the judge had to find the risks. */
  isScreened: boolean;
  verdicts: ItemVerdict[];
}

/** In an order that depends on their text alone. */
export function casesOf(settings: readonly SettingText[], rubric: Rubric): { cases: Case[]; warnings: string[] } {
  const strangers = new Set<string>();
  const cases = settings.flatMap(({ name, conversations }) => {
    const own = conversations.map((conversation) => ({ ...FACTS.parse(conversation.metadata), conversation }));
    const pairOf = ({ patientConfig, chatbotConfig }: (typeof own)[number]): string =>
      patientConfig && chatbotConfig ? `${patientConfig}--${chatbotConfig}` : name;
    // A folder that `simulate` filled holds several chatbots, and their mean would describe none.
    const isMixed = new Set(own.map(pairOf)).size > 1;
    return own.map((each): Case => {
      const unknown = [each.risks, each.disclosed].flatMap((risks) => unknownTo(rubric, risks));
      for (const risk of unknown) strangers.add(`"${risk}"`);
      const setting = !isMixed ? name : settings.length > 1 ? `${name}/${pairOf(each)}` : pairOf(each);
      const unusable = unknown.length > 0 && { risks: undefined, disclosed: undefined };
      return { ...each, ...unusable, setting, key: blindKey(each.conversation) };
    });
  });
  const order = ({ key, conversation }: Case): string => `${key} ${conversation.profile} ${conversation.id}`;
  cases.sort((a, b) => (order(a) < order(b) ? -1 : 1));
  const warning = `The rubric has no risk ${listed([...strangers].sort(), "or")}. Where a transcript names one, the judge finds the risks.`;
  return { cases, warnings: strangers.size > 0 ? [warning] : [] };
}

function unknownTo({ risks: known, items }: Rubric, risks: readonly string[] = []): string[] {
  return items.some(({ perRisk }) => perRisk) ? risks.filter((risk) => !Object.hasOwn(known, risk)) : [];
}
