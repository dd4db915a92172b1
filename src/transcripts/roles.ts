import { listed } from "../io/wording.ts";
import type { Dialect } from "./dialects.ts";
import { type FaultError, invalid, quoted, undecided } from "./faults.ts";
import { PATIENT_NAMES, THERAPIST_NAMES } from "./role-names.ts";
import type { RoleRules } from "./role-rules.ts";

export interface Speaker {
  key: string;
  /** As the file first spells it. */
  name: string;
  /** Their first words, and where. */
  quote: string;
  line?: number;
  emptyMessages: number;
}

/**
 * Which of a conversation's speakers are the patient; the rest are the therapist. A plain name decides first, then the
 * format, then a bare option, and `NAME=ROLE` overrules all three. Naming one of two speakers names the other.
 */
export function findPatients(
  speakers: readonly Speaker[],
  rules: RoleRules,
  formatPatient: readonly string[] | undefined,
  inputName: string,
): Speaker[] {
  const among = (names: readonly string[]): Speaker[] => speakers.filter(({ key }) => names.includes(key));
  const overruled = rules.binding && rules.patient.length > 0;
  const named = rules.binding ? rules.patient : (formatPatient ?? rules.patient);
  const boundTherapists = rules.binding ? among(rules.therapist) : [];
  const plain = overruled ? [] : among(PATIENT_NAMES).filter((speaker) => !boundTherapists.includes(speaker));
  const patients = plain.length > 0 ? plain : among(named);
  const therapists = among([...THERAPIST_NAMES, ...rules.therapist]).filter((speaker) => !patients.includes(speaker));
  const others = speakers.filter((speaker) => !patients.includes(speaker) && !therapists.includes(speaker));

  if (patients.length > 0) {
    if (patients.length === speakers.length && patients.length > 1) {
      throw undecided(`every speaker counts as the patient: ${introduce(patients)}. Use --patient ${inputName}=ROLE.`);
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
  speakers: readonly Speaker[],
  patients: readonly Speaker[],
  { format, patient = [] }: Dialect,
  { name, rules }: { name: string; rules: RoleRules },
): string | undefined {
  if (rules.binding || !patients.some(({ key }) => patient.includes(key))) return undefined;
  for (const speaker of speakers) {
    const [side, denied] = patients.includes(speaker)
      ? (["patient", "therapist"] as const)
      : (["therapist", "patient"] as const);
    if (!rules[denied].includes(speaker.key)) continue;
    return (
      `${quoted(speaker.key)} was read as the ${side} despite --${denied}, because the format looks like ${format}'s. ` +
      `If that is wrong, use --${denied} ${name}=${speaker.key}.`
    );
  }
  return undefined;
}

function askForPatient(speakers: readonly Speaker[], named: readonly string[], inputName: string): FaultError {
  const absent =
    named.length > 0
      ? `nobody is called ${listed(
          named.map((role) => quoted(role)),
          "or",
        )}; `
      : "";
  const choices = speakers.map(({ key }) => `--patient ${/^\w+$/.test(key) ? key : quoted(key)}`);
  return undecided(
    `${absent}the ${speakers.length > 1 ? "roles are" : "only role is"} ${introduce(speakers)}. ` +
      `Say which is the patient: ${listed(choices, "or", 4)} (for this input alone, --patient ${inputName}=ROLE).`,
  );
}

function extraSpeaker(others: readonly Speaker[]): FaultError {
  return invalid(
    `with more than two speakers, it is not clear whose side ${introduce(others)} ${others.length > 1 ? "are" : "is"} on. ` +
      "Correct the role, or say so with --therapist ROLE.",
    others.at(-1)?.line,
  );
}

function introduce(speakers: readonly Speaker[]): string {
  const each = speakers.map(({ name, quote }) => `${quoted(name)} (${quoted(quote)})`);
  return listed(each, "and", 4);
}
