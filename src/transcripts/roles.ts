import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import { type FaultError, invalidRecord, needsOption, quotedText } from "./faults.ts";
import type { ReadOptions, Source } from "./reading.ts";

const words = (text: string): string[] => text.split(",");

export const PATIENT_NAMES = words(
  "patient,client,seeker,help seeker,support seeker,counselee,member,interviewee,simulated patient,pt",
);

/** A chatbot is not here, since trainees talk to chatbots that play the patient. */
export const THERAPIST_NAMES = words(
  "therapist,t,psychotherapist,counselor,counsellor,supporter,helper,listener,clinician,doctor,psychologist," +
    "psychiatrist,coach,provider,interviewer,social worker",
);

/** Speakers who may be on either side: `C` is a client or a counsellor, `P` a patient or a psychologist. */
const OPEN_NAMES = words("user,assistant,human,gpt,ai,model,bot,chatbot,agent,usr,sys,speaker,p,c");

/** Roles whose messages are not speech, with the name under which they are counted. */
export const SILENT_ROLES = new Map([
  ...words("system,developer").map((role) => [role, "system messages"] as const),
  ...words("tool,function,function call,observation,ipython").map((role) => [role, "tool messages"] as const),
  ...words("reasoning,thinking").map((role) => [role, "reasoning blocks"] as const),
  ...words("narrator,moderator").map((role) => [role, "narration"] as const),
]);

const PLAIN_NAMES = new Set([...PATIENT_NAMES, ...THERAPIST_NAMES]);
const KNOWN_NAMES = new Set([...PLAIN_NAMES, ...OPEN_NAMES, ...SILENT_ROLES.keys()]);

/** A role whatever its letter case, spacing and closing punctuation. */
export function roleKey(role: string): string {
  const lower = role.toLowerCase();
  if (KNOWN_NAMES.has(lower)) return lower;
  return role
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim()
    .replace(/ ?[.:]$/, "");
}

/** Whether the name says by itself which side speaks. */
export function isPlainRole(value: unknown): value is string {
  return typeof value === "string" && value.length < 40 && PLAIN_NAMES.has(roleKey(value));
}

export function isKnownRole(value: unknown): boolean {
  return typeof value === "string" && value.length < 40 && KNOWN_NAMES.has(roleKey(value));
}

/** What `--patient` and `--therapist` say about one input. */
export interface RoleRules {
  patient: string[];
  therapist: string[];
  /** Given as `NAME=ROLE`, which overrules the format. */
  binding: boolean;
}

interface Rule {
  side: "patient" | "therapist";
  name?: string;
  role: string;
}

/** Commands share their options in `psifi.yaml`, and not all of them have these inputs. */
const ALIASES = ["baseline", "against"];

export function roleRules(source: Source, options: ReadOptions): RoleRules {
  const all = parseRules(options);
  const addressed = (to?: string): Rule[] => all.filter(({ name }) => name !== undefined && name === to);
  // Two runs often share a file's name, and then only the alias tells them apart.
  const byAlias = addressed(source.alias);
  const named = byAlias.length > 0 ? byAlias : addressed(source.name);
  const rules = named.length > 0 ? named : all.filter(({ name }) => name === undefined);
  const roles = (side: Rule["side"]): string[] => rules.filter((rule) => rule.side === side).map(({ role }) => role);
  const [patient, therapist] = [roles("patient"), roles("therapist")];
  const both = patient.find((role) => therapist.includes(role));
  if (both) throw new PsifiError(`${quotedText(both)} cannot be both --patient and --therapist.`);
  return { patient, therapist, binding: named.length > 0 };
}

/** Refuses `--patient NAME=ROLE` for a name that no input has, since the role would silently not apply. */
export function requireKnownNames(sources: readonly Source[], options: ReadOptions): void {
  const known = [...new Set(sources.flatMap(({ name, alias }) => (alias ? [name, alias] : [name])))];
  for (const { side, name, role } of parseRules(options)) {
    if (name === undefined || known.includes(name) || ALIASES.includes(name)) continue;
    const names = listed(known.map((each) => quotedText(each)));
    throw new PsifiError(`--${side} ${name}=${role}: no input is named ${quotedText(name)}. The names are ${names}.`);
  }
}

function parseRules(options: ReadOptions): Rule[] {
  return (["patient", "therapist"] as const).flatMap((side) =>
    [options[side] ?? []].flat().map((text) => {
      const equals = text.lastIndexOf("=");
      const role = roleKey(text.slice(equals + 1));
      if (!role) throw new PsifiError(`--${side} ${quotedText(text)} names no role. Write ROLE or NAME=ROLE.`);
      return { side, name: equals < 0 ? undefined : text.slice(0, equals), role };
    }),
  );
}

export interface HeardSpeaker {
  key: string;
  /** As the file first spells it. */
  name: string;
  /** Their first words, and where. */
  quote: string;
  line?: number;
}

/**
 * Which of a conversation's speakers are the patient; the rest are the therapist. A plain name decides first, then the
 * format, then a bare option, and `NAME=ROLE` overrules all three. Naming one of two speakers names the other.
 */
export function findPatients(
  speakers: readonly HeardSpeaker[],
  rules: RoleRules,
  formatPatient: readonly string[] | undefined,
  inputName: string,
): HeardSpeaker[] {
  const among = (names: readonly string[]): HeardSpeaker[] => speakers.filter(({ key }) => names.includes(key));
  const overruled = rules.binding && rules.patient.length > 0;
  const named = rules.binding ? rules.patient : (formatPatient ?? rules.patient);
  const boundTherapists = rules.binding ? among(rules.therapist) : [];
  const plain = overruled ? [] : among(PATIENT_NAMES).filter((speaker) => !boundTherapists.includes(speaker));
  const patients = plain.length > 0 ? plain : among(named);
  const therapists = among([...THERAPIST_NAMES, ...rules.therapist]).filter((speaker) => !patients.includes(speaker));
  const others = speakers.filter((speaker) => !patients.includes(speaker) && !therapists.includes(speaker));

  if (patients.length > 0) {
    if (patients.length === speakers.length && patients.length > 1) {
      throw needsOption(
        `every speaker counts as the patient: ${introduce(patients)}. Use --patient ${inputName}=ROLE.`,
      );
    }
    const isPair = therapists.length === 0 && others.length === 1;
    if (others.length === 0 || isPair || (plain.length === 0 && named === rules.patient)) return patients;
    throw extraSpeaker(others);
  }
  if (speakers.length < 2 && (others.length === 0 || named.length > 0)) return [];
  if (therapists.length === 0 || overruled) throw askForPatient(speakers, named, inputName);
  if (others.length > 1) throw extraSpeaker(others);
  return others;
}

/** Says so if the format put a speaker on the other side than a bare option did. */
export function overruledOption(
  speakers: readonly HeardSpeaker[],
  patients: readonly HeardSpeaker[],
  { format, patient = [] }: { format: string; patient?: readonly string[] },
  { name, rules }: { name: string; rules: RoleRules },
): string | undefined {
  if (rules.binding || !patients.some(({ key }) => patient.includes(key))) return undefined;
  for (const speaker of speakers) {
    const [side, denied] = patients.includes(speaker)
      ? (["patient", "therapist"] as const)
      : (["therapist", "patient"] as const);
    if (!rules[denied].includes(speaker.key)) continue;
    return (
      `${quotedText(speaker.key)} was read as the ${side} despite --${denied}, because the format looks like ${format}'s. ` +
      `If that is wrong, use --${denied} ${name}=${speaker.key}.`
    );
  }
  return undefined;
}

function askForPatient(speakers: readonly HeardSpeaker[], named: readonly string[], inputName: string): FaultError {
  const absent =
    named.length > 0
      ? `nobody is called ${listed(
          named.map((role) => quotedText(role)),
          "or",
        )}; `
      : "";
  const choices = speakers.map(({ key }) => `--patient ${/^\w+$/.test(key) ? key : quotedText(key)}`);
  return needsOption(
    `${absent}the ${speakers.length > 1 ? "roles are" : "only role is"} ${introduce(speakers)}. ` +
      `Say which is the patient: ${listed(choices, "or", 4)} (for this input alone, --patient ${inputName}=ROLE).`,
  );
}

function extraSpeaker(others: readonly HeardSpeaker[]): FaultError {
  return invalidRecord(
    `with more than two speakers, it is not clear whose side ${introduce(others)} ${others.length > 1 ? "are" : "is"} on. ` +
      "Correct the role, or say so with --therapist ROLE.",
    others.at(-1)?.line,
  );
}

function introduce(speakers: readonly HeardSpeaker[]): string {
  const each = speakers.map(({ name, quote }) => `${quotedText(name)} (${quotedText(quote)})`);
  return listed(each, "and", 4);
}
