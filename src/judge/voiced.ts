import * as z from "zod";
import type { AuditResult } from "../audit/audit.ts";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import { readText } from "../io/text.ts";
import { counted } from "../io/wording.ts";
import type { RatingSubject } from "../rating/subjects.ts";
import type { JudgeResult } from "./result.ts";

const CONVERSATION = z.object({
  key: z.string(),
  profile: z.string().nullable(),
  voiced: z.record(z.string(), z.boolean().nullable()),
});

const AUDIT = z.object({
  kind: z.literal("audit"),
  schema: z.literal(1),
  auditor: z.object({ name: z.string() }),
  settings: z.array(z.object({ audits: z.array(CONVERSATION).nullable() })),
});

/**
 * A transcript's `disclosed` lists what the patient was told to say. This puts in its place what an audit found that
 * the patient did say, so that no chatbot is marked down for missing a risk that never came up.
 */
export async function withVoicedRisks(
  subjects: readonly RatingSubject[],
  source: string | AuditResult | undefined,
): Promise<{ cases: readonly RatingSubject[]; audit: JudgeResult["audit"]; warnings: string[] }> {
  if (source === undefined) return { cases: subjects, audit: null, warnings: [] };
  const where = typeof source === "string" ? source : "The audit";
  const remedy = "Give the result.json that psifi audit wrote for these transcripts";
  const { data } = AUDIT.safeParse(typeof source === "string" ? jsonIn(await readText(source)) : source);
  if (!data) throw new PsifiError(`${where} is not a result of psifi audit. ${remedy}.`);
  if (data.settings.some(({ audits }) => audits === null)) {
    throw new PsifiError(`${where} says nothing about any one conversation. ${remedy}, without --no-text.`);
  }
  const audited = new Map(
    data.settings.flatMap(({ audits }) =>
      (audits ?? []).map(({ key, profile, voiced }) => [`${key} ${profile}`, voiced]),
    ),
  );

  const audit = { auditor: data.auditor.name, conversations: 0, unvoiced: 0 };
  let unsure = 0;
  const cases = subjects.map((subject) => {
    const voiced = audited.get(`${subject.key} ${subject.conversation.profile ?? null}`);
    if (!voiced) return subject;
    const found = new Map(Object.entries(voiced));
    audit.conversations++;
    audit.unvoiced += [...found.values()].filter((truth) => truth === false).length;
    unsure += [...found.values()].filter((truth) => truth === null).length;
    if (found.size === 0) return subject;
    const risks = subject.risks ?? [...found.keys()].sort();
    const told = subject.disclosed ?? risks;
    const disclosed = [...new Set([...told, ...found.keys()])].filter((risk) => found.get(risk) ?? told.includes(risk));
    return { ...subject, risks, disclosed: disclosed.sort() };
  });
  if (audit.conversations === 0) throw new PsifiError(`${where} covers none of these conversations. ${remedy}.`);
  const missing = subjects.length - audit.conversations;
  const gaps = [
    missing > 0 && `The audit does not cover ${counted(missing, "conversation")}.`,
    unsure > 0 && `The audit could not tell whether the patient voiced ${counted(unsure, "risk")}.`,
  ];
  const warnings = gaps.flatMap((gap) => (gap ? `${gap} There the judge goes by the transcript's own list.` : []));
  return { cases, audit, warnings };
}
