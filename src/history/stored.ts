import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import { SCHEMA_1, validated } from "../io/schema.ts";
import { readText } from "../io/text.ts";
import { listed } from "../io/wording.ts";
import type { Source } from "../transcripts/reading.ts";

/** What history uses of the results of `analyze` and `check`, in every release. */

const RANGE = z.object({ low: z.number(), high: z.number() });
const NUMBER_OR_NULL = z.number().nullable().default(null);
const POPULATION = {
  name: z.string(),
  hash: z.string(),
  conversations: z.int(),
  stats: z.object({ byTurn: z.array(z.unknown()) }),
};
const PROVENANCE = {
  schema: SCHEMA_1,
  signature: z.string(),
  note: z.string().nullable(),
  options: z.object({ turns: z.int().nullable(), dimensions: z.array(z.string()) }),
  baseline: z.object({ name: z.string() }),
};

const SCORE = z.object({
  value: z.number().nullable(),
  low: NUMBER_OR_NULL,
  high: NUMBER_OR_NULL,
  human: RANGE.extend({ median: z.number() }).nullable().default(null),
  reason: z.string().optional(),
});

const SETTING = z.object({
  ...POPULATION,
  scores: z.record(z.string(), SCORE),
  nearest: z.string().optional(),
  elsewhere: RANGE.nullable().catch(null),
  findings: z.array(z.object({ kind: z.string(), title: z.string() })),
  skipped: z.array(z.object({ kind: z.string() })),
});

const CHANGE = z.object({
  new: z.number(),
  change: RANGE.extend({ value: z.number() }),
  p: z.number(),
  verdict: z.enum(["regressed", "improved", "no detectable change"]),
});

const RESULT = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("analysis"), ...PROVENANCE, settings: z.array(SETTING) }),
  z.object({
    kind: z.literal("check"),
    ...PROVENANCE,
    new: z.object(POPULATION),
    old: z.object(POPULATION).nullable(),
    test: z.object({ changes: z.record(z.string(), CHANGE) }).nullable(),
    failures: z.array(z.string()),
    limits: z.array(z.object({ name: z.string(), value: z.number(), passed: z.boolean() })),
  }),
]);
export type RunResult = z.output<typeof RESULT>;
export type RunCheck = Extract<RunResult, { kind: "check" }>;

export function asRunResult(result: unknown, where: string): RunResult {
  return validated(RESULT, result, where);
}

/** A JSON file that is larger holds transcripts. */
const MOST_BYTES = 32 * 2 ** 20;

/** The result in a JSON file or in a report's folder; undefined for any other input. */
export async function storedResultIn({ files, root }: Source): Promise<RunResult | undefined> {
  const isReport = root !== undefined && existsSync(join(root, "report.html"));
  const file = files.find((path) => (isReport ? path === join(root, "result.json") : files.length === 1));
  if (!file || !/\.json$/i.test(file) || statSync(file).size > MOST_BYTES) return undefined;
  // If it cannot be read, the reader of transcripts will say why.
  const content = Object(jsonIn(await readText(file).catch(() => "")));
  return ["analysis", "check"].includes(content.kind) && "signature" in content
    ? asRunResult(content, file)
    : undefined;
}

/** The one setting that a result is about. A check has scores only for what it tested or limited. */
export function settingIn(
  result: RunResult,
  runName: string,
  wanted: string | undefined,
): Omit<z.output<typeof SETTING>, "findings"> & { findings: z.output<typeof SETTING>["findings"] | null } {
  if (result.kind === "check") {
    const scores = ["overall", ...result.options.dimensions].map((name) => {
      const value =
        result.test?.changes[name]?.new ?? result.limits.find((limit) => limit.name === name)?.value ?? null;
      const reason = `a check's result has no ${value === null ? "score that it did not test" : "interval"}`;
      return [name, { value, low: null, high: null, human: null, reason }];
    });
    return { ...result.new, scores: Object.fromEntries(scores), elsewhere: null, findings: null, skipped: [] };
  }
  const { settings } = result;
  const setting = settings.length === 1 ? settings[0] : settings.find(({ name }) => name === wanted);
  if (setting) return setting;
  const names = listed(settings.map(({ name }) => name));
  throw new PsifiError(`${runName} holds ${settings.length} settings (${names}). Say which to follow: --setting NAME.`);
}
