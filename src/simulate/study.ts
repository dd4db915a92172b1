import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import * as z from "zod";
import { PsifiError } from "../io/errors.ts";
import { hashOfValue } from "../io/hash.ts";
import { byName, SCALAR, SCHEMA_1, TEXT, validated } from "../io/schema.ts";
import { readText } from "../io/text.ts";
import { readYaml } from "../io/yaml.ts";
import type { Message } from "../transcripts/conversation.ts";
import { type Cohort, readCohort } from "./cohort/cohort.ts";
import { loadDesign } from "./cohort/design.ts";
import { cellsIn, drawCohort, MOST_VIGNETTES } from "./cohort/vignettes.ts";
import { requireUsablePrompt } from "./instructions.ts";

export const MOST_AT_ONCE = 256;

const COMMAND = z.preprocess(
  (value) => (typeof value === "string" && !/["'|<>&$]/.test(value) ? value.trim().split(/\s+/) : value),
  z.array(SCALAR.pipe(TEXT), 'no shell runs it, so write a list, such as [python3, "my patient.py"]').min(1),
);

const SIDE = z
  .strictObject({
    model: SCALAR.pipe(TEXT).optional(),
    "base-url": TEXT.optional(),
    "api-key-variable": TEXT.optional(),
    command: COMMAND.optional(),
    processes: z.int().min(1).max(MOST_AT_ONCE).optional(),
    prompt: TEXT.optional(),
    "prompt-text": TEXT.optional(),
    parameters: z.record(z.string(), z.unknown()).default({}),
    timeout: z.number().positive().max(86_400).default(120),
  })
  .refine(({ model, command }) => !model !== !command, 'give "model" for an endpoint or "command" for a program')
  .refine((side) => !(side.prompt && side["prompt-text"]), 'give "prompt" or "prompt-text", not both')
  .refine((side) => side.model || !(side["base-url"] || side["api-key-variable"]), "a program has no address or key")
  .refine((side) => side.command || !side.processes, '"processes" is for a program')
  .refine(
    ({ model, parameters }) => !model || !(parameters.messages || parameters.model || parameters.stream),
    '"parameters" cannot set messages, model or stream',
  );

const SIDES = byName(SIDE).refine((sides) => Object.keys(sides).length > 0, "name at least one");

const COHORT = z.preprocess(
  (value) => (typeof value === "string" ? { file: value } : value),
  z
    .strictObject({
      file: TEXT.optional(),
      design: TEXT.optional(),
      count: z.int().min(1).max(MOST_VIGNETTES).optional(),
      seed: z.int().min(0).optional(),
    })
    .refine(
      ({ file, design, count, seed }) => (file ? (design ?? count ?? seed) === undefined : design),
      "give a file of vignettes, or a design, as in {design: depression, count: 30}",
    ),
);

const CONFIG = z
  .strictObject({
    schema: SCHEMA_1,
    cohort: COHORT.optional(),
    out: TEXT.default("runs"),
    turns: z.int().min(1).max(200).default(20),
    repeats: z.int().min(1).max(100).default(1),
    opens: z.enum(["patient", "chatbot", "therapist"]).default("patient"),
    // Without brackets, ordinary speech could end a conversation.
    sentinel: z
      .string('put it in quotes, as in "[END]"')
      .regex(/^(\[.+\]|<.+>)$/, 'it must be in brackets, such as "[END]" or "<done>"')
      .default("[END]"),
    concurrency: z.int().min(1).max(MOST_AT_ONCE).default(8),
    patients: SIDES,
    chatbots: SIDES.optional(),
    therapists: SIDES.optional(),
  })
  .refine(({ chatbots, therapists }) => !chatbots !== !therapists, 'give either "chatbots" or "therapists"');

export type Config = z.output<typeof CONFIG>;
export type SideConfig = z.output<typeof SIDE>;

/** One patient or chatbot configuration. */
export interface Side extends SideConfig {
  name: string;
  role: Message["role"];
  template: string | undefined;
  /** Of everything that shapes its replies. */
  hash: string;
}

/** A patient and a chatbot: one setting, and one file of transcripts. */
export interface Pair {
  name: string;
  path: string;
  patient: Side;
  chatbot: Side;
}

export interface Rules {
  turns: number;
  opens: Message["role"];
  sentinel: string;
}

/** A simulation's YAML file with everything that it names read and checked. */
export interface Study extends Pick<Config, "out" | "repeats" | "concurrency"> {
  /** The file's own, where its programs run. */
  folder: string;
  cohort: Cohort;
  rules: Rules;
  pairs: Pair[];
  /** The cohort and prompt files that it names. */
  sources: string[];
}

export interface StudyOverrides {
  /** A file of vignettes, in place of the YAML's cohort. */
  cohort?: string;
  /** The folder for the transcripts, in place of the YAML's. */
  out?: string;
  /** Conversations under way at once, in place of the YAML's. */
  concurrency?: number;
}

const LARGEST_SCRIPT_BYTES = 1_000_000;

export async function loadStudy(file: string, overrides: StudyOverrides): Promise<Study> {
  const config = validated(CONFIG, await readYaml(requireFile(file, "The simulation")), file);
  const folder = dirname(file);
  const cohort = await loadCohort(config, file, overrides.cohort);
  const load = (key: "patients" | "chatbots" | "therapists"): Promise<Side[]> =>
    Promise.all(
      Object.entries(config[key] ?? {}).map(async ([name, own]) => {
        const where = `${file}: ${key}.${name}`;
        const side = await loadSide(name, key === "patients" ? "patient" : "therapist", own, folder, where);
        requireUsablePrompt(side, cohort, own.prompt ? within(folder, own.prompt) : where);
        return side;
      }),
    );
  const patients = await load("patients");
  const chatbots = await load(config.chatbots ? "chatbots" : "therapists");

  const out = overrides.out ?? within(folder, config.out);
  const pairs = patients.flatMap((patient) =>
    chatbots.map((chatbot) => {
      const name = `${patient.name}--${chatbot.name}`;
      return { name, path: join(out, `${name}.jsonl`), patient, chatbot };
    }),
  );
  // Most file systems ignore case.
  const paths = pairs.map(({ path }) => path.toLowerCase());
  const twin = pairs.find((_, index) => paths.indexOf(paths[index]) < index);
  if (twin) throw new PsifiError(`${file}: two pairs would share ${twin.path}. Rename a configuration.`);

  const { turns, opens, sentinel, repeats } = config;
  const rules: Rules = { turns, opens: opens === "patient" ? "patient" : "therapist", sentinel };
  const named = [config.cohort?.file, ...[...patients, ...chatbots].map(({ prompt }) => prompt)];
  const sources = named.flatMap((path) => (path ? within(folder, path) : []));
  const concurrency = overrides.concurrency ?? config.concurrency;
  return { folder, out, cohort, rules, pairs, sources, repeats, concurrency };
}

async function loadCohort({ cohort }: Config, file: string, override: string | undefined): Promise<Cohort> {
  const path = override ?? (cohort?.file && within(dirname(file), cohort.file));
  if (path) return readCohort(requireFile(path, "The cohort"));
  if (!cohort?.design) {
    throw new PsifiError(`${file} names no cohort. Add "cohort: {design: depression, count: 30}", or pass --cohort.`);
  }
  const design = await loadDesign(cohort.design, dirname(file));
  return drawCohort(design, cohort.count ?? cellsIn(design), cohort.seed ?? 0);
}

async function loadSide(
  name: string,
  role: Side["role"],
  config: SideConfig,
  folder: string,
  where: string,
): Promise<Side> {
  const { model, command, parameters, prompt } = config;
  const written = prompt && (await readText(requireFile(within(folder, prompt), `${where}: the prompt`)));
  const template = (written ?? config["prompt-text"])?.trim();
  if (template === "") throw new PsifiError(`${where}: the prompt ${prompt} is empty.`);
  // An edit to a program's script changes its replies as much as an edit to a prompt.
  const scripts = command?.map((word) => {
    const path = within(folder, word);
    return isFile(path) && statSync(path).size <= LARGEST_SCRIPT_BYTES ? readFileSync(path, "latin1") : null;
  });
  return { ...config, name, role, template, hash: hashOfValue({ model, command, scripts, parameters, template }) };
}

function within(folder: string, path: string): string {
  return isAbsolute(path) ? path : join(folder, path);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // Text in place of a path can be too long to be a name at all.
    return false;
  }
}

function requireFile(path: string, what: string): string {
  if (isFile(path)) return path;
  throw new PsifiError(`${what} should be a file, and there is none at ${path.slice(0, 200)}.`);
}
