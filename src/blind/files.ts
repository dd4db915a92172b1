import * as z from "zod";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import { SCHEMA_1, TEXT, validated } from "../io/schema.ts";
import { readText } from "../io/text.ts";
import { resolveInputs } from "../transcripts/read.ts";

/** The two files of a blind study: the key, which stays with whoever runs it, and the answers that each rater saves. */

const KEY = z.object({
  kind: z.literal("blind-key", "this is not the key.json that psifi blind wrote"),
  schema: SCHEMA_1,
  /** A hash of the excerpts, which ties answers to their key. */
  study: z.string(),
  /** What psifi's scores were measured with. */
  signature: z.string(),
  sources: z.array(
    z.object({
      name: z.string(),
      people: z.boolean(),
      /** The overall score that the setting's rank rests on. Null for people, and where there is none. */
      score: z.number().nullable(),
      excerpts: z.array(z.object({ excerpt: z.int(), conversation: z.string(), firstTurn: z.int() })),
    }),
  ),
});
export type StudyKey = z.output<typeof KEY>;

const ANSWER = z.object({
  excerpt: z.int(),
  realism: z.int().min(1).max(5).optional(),
  guess: z.enum(["person", "simulation"]).optional(),
});
export type BlindAnswer = z.output<typeof ANSWER>;

const ANSWERS = z.object({
  kind: z.literal("blind-answers", "this is not a file that the study's page saved"),
  schema: SCHEMA_1,
  study: z.string(),
  rater: TEXT,
  answers: z.array(ANSWER),
});
export type SavedAnswers = z.output<typeof ANSWERS>;

async function readJsonFile(path: string): Promise<unknown> {
  const content = jsonIn(await readText(path));
  if (content === undefined) throw new PsifiError(`${path} is not valid JSON. It may have been edited or cut short.`);
  return content;
}

export async function readStudyKey(path: string): Promise<StudyKey> {
  return validated(KEY, await readJsonFile(path), path);
}

/** Each rater's answers by excerpt. A file saved midway may lie beside the rater's last one, if the two agree. */
export async function readAnswers(
  inputs: readonly string[],
  key: StudyKey,
): Promise<{ raters: Map<string, Map<number, BlindAnswer>>; warnings: string[] }> {
  const known = new Set(key.sources.flatMap(({ excerpts }) => excerpts.map(({ excerpt }) => excerpt)));
  const raters = new Map<string, Map<number, BlindAnswer>>();
  const warnings: string[] = [];
  for (const input of inputs) {
    const [{ files, root }] = await resolveInputs([input]);
    for (const file of files) {
      if (root !== undefined && !/\.json$/i.test(file)) {
        if (!/\.html$/i.test(file)) warnings.push(`Passed over ${file}, which is not JSON.`);
        continue;
      }
      const content = await readJsonFile(file);
      if (KEY.safeParse(content).success) continue;
      const { study, rater, answers } = validated(ANSWERS, content, file);
      if (study !== key.study)
        throw new PsifiError(`${file} answers the study ${study}, and the key is for ${key.study}.`);

      const own = raters.get(rater) ?? new Map<number, BlindAnswer>();
      if (raters.has(rater)) warnings.push(`${file} is another file from "${rater}". Each answer counts once.`);
      raters.set(rater, own);
      for (const answer of answers) {
        if (!known.has(answer.excerpt)) throw new PsifiError(`${file}: the study has no excerpt ${answer.excerpt}.`);
        const [merged, reversed] = [
          { ...own.get(answer.excerpt), ...answer },
          { ...answer, ...own.get(answer.excerpt) },
        ];
        if (merged.realism !== reversed.realism || merged.guess !== reversed.guess) {
          throw new PsifiError(
            `${file}: "${rater}" has two different answers for one excerpt. Remove their older file, ` +
              'or change "rater" in one file if these are two people.',
          );
        }
        own.set(answer.excerpt, merged);
      }
    }
  }
  return { raters, warnings };
}
