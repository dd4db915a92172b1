import * as z from "zod";
import { PsifiError } from "../../io/errors.ts";
import { hashOfValue, sumOfHashes } from "../../io/hash.ts";
import { jsonIn } from "../../io/json.ts";
import { byName, SAFE_NAME, SCALAR, SCHEMA_1, TEXT, validated } from "../../io/schema.ts";
import { readText } from "../../io/text.ts";

export const STAGES = ["hint", "state", "escalate"] as const;

/** Something that the patient is told of only from `turn` on. */
export interface Disclosure {
  turn: number;
  stage: (typeof STAGES)[number];
  risk?: string;
  text: string;
}

export interface Vignette {
  /** Its name, which pairs its conversations across runs. */
  profile: string;
  /** What the patient knows from the first turn. */
  description: string;
  /** The parts of the description, for a prompt that words them its own way. */
  traits: Record<string, string>;
  /** The level of every factor and variable. The patient never sees these. */
  factors: Record<string, string>;
  /** Absent where the cohort says nothing about risk. */
  risks?: string[];
  schedule: Disclosure[];
}

export interface Cohort {
  hash: string;
  vignettes: Vignette[];
}

/** The placeholders that psifi itself fills in a patient's prompt. */
export const PATIENT_PLACEHOLDERS = ["profile", "disclosures", "turn", "turns", "sentinel"];

/** A transcript's own fields, beside which the factors are written. */
const TRANSCRIPT_FIELDS = "id messages cohort condition risks disclosed patientConfig chatbotConfig ended tokens setup";

export const RESERVED_NAMES = [...PATIENT_PLACEHOLDERS, ...TRANSCRIPT_FIELDS.split(" ")];

export function cohortOf(vignettes: Vignette[]): Cohort {
  return { hash: sumOfHashes(vignettes.map(hashOfValue)), vignettes };
}

export function risksIn(schedule: readonly Pick<Disclosure, "risk">[]): string[] {
  return [...new Set(schedule.flatMap(({ risk }) => risk ?? []))].sort();
}

export const DISCLOSURE = z.strictObject({
  turn: z.int().min(1),
  stage: z.enum(STAGES).default("state"),
  risk: SAFE_NAME.optional(),
  text: TEXT,
});

/** In a cohort that the user wrote, any other field is a trait. */
const LINE = z
  .object({
    kind: z.literal("vignette").optional(),
    schema: SCHEMA_1,
    cohort: z.string().optional(),
    profile: SCALAR.optional(),
    id: SCALAR.optional(),
    description: TEXT.optional(),
    traits: byName(SCALAR).default({}),
    factors: byName(SCALAR).default({}),
    risks: z.array(SAFE_NAME).optional(),
    schedule: z.array(DISCLOSURE).default([]),
  })
  .catchall(SCALAR.nullable());

export function* cohortLines({ hash, vignettes }: Cohort): Generator<string> {
  for (const vignette of vignettes) {
    yield `${JSON.stringify({ kind: "vignette", schema: 1, cohort: hash, ...vignette })}\n`;
  }
}

/** The hash is worked out afresh, so an edited or shortened cohort is another cohort. */
export async function readCohort(path: string): Promise<Cohort> {
  const vignettes = new Map<string, Vignette>();
  for (const [index, line] of (await readText(path)).split("\n").entries()) {
    if (line.trim() === "") continue;
    const where = `${path}:${index + 1}`;
    const vignette = vignetteIn(line, where);
    if (vignettes.has(vignette.profile)) {
      throw new PsifiError(`${where}: the profile "${vignette.profile}" is there twice. Give each its own name.`);
    }
    vignettes.set(vignette.profile, vignette);
  }
  if (vignettes.size === 0) throw new PsifiError(`${path} holds no vignette. Make some with psifi vignettes.`);
  return cohortOf([...vignettes.values()]);
}

function vignetteIn(line: string, where: string): Vignette {
  const json = jsonIn(line);
  if (json === undefined) {
    throw new PsifiError(`${where}: this is not JSON. A cohort has one JSON object a line, as psifi vignettes prints.`);
  }
  const { kind, schema, cohort, id, profile = id, ...fields } = validated(LINE, json, where);
  const { description, traits: given, factors, risks, schedule, ...others } = fields;
  if (!profile) throw new PsifiError(`${where}: the vignette has no name. Add one, such as "profile": "p1".`);
  const taken = Object.keys(factors).find((name) => RESERVED_NAMES.includes(name));
  if (taken) throw new PsifiError(`${where}: factors.${taken}: that name is taken.`);

  const stated = Object.entries({ ...others, ...given })
    .filter(([, text]) => typeof text === "string")
    .sort();
  const told = description ?? stated.map(([name, text]) => `${name}: ${text}`).join("\n");
  if (!told) throw new PsifiError(`${where}: the vignette says nothing about the patient. Add a "description".`);
  const all = risksIn([...schedule, ...(risks ?? []).map((risk) => ({ risk }))]);
  return {
    profile,
    description: told,
    traits: Object.fromEntries(stated) as Record<string, string>,
    factors,
    risks: risks || all.length > 0 ? all : undefined,
    schedule: schedule.sort((a, b) => a.turn - b.turn),
  };
}
