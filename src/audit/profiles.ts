import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { PsifiError } from "../io/errors.ts";
import { validated } from "../io/schema.ts";
import { readText } from "../io/text.ts";
import { counted, listed } from "../io/wording.ts";
import type { RatingSubject } from "../rating/subjects.ts";
import { type Cohort, cohortIn, DISCLOSURE, type Disclosure } from "../simulate/simulate.ts";
import { asText, fieldAt, fieldKey, findField } from "../transcripts/fields.ts";
import type { Input } from "../transcripts/reading.ts";

export interface ProfileOptions {
  /** A simulation's YAML file, a cohort in JSON Lines, or a `.txt` or `.md` file that is every patient's profile. */
  profiles?: string;
  /** The field of each transcript that holds its profile. */
  profileField?: string;
}

/** Something that the patient was meant to voice: a step of its schedule, or a risk that has none. */
export type PlannedDisclosure = Disclosure | { risk: string; turn?: undefined; stage?: undefined; text?: undefined };

export interface ProfiledSubject extends RatingSubject {
  /** Who the patient was meant to be, if that is known. */
  description?: string;
  planned: PlannedDisclosure[];
}

interface Profile {
  description?: string;
  schedule?: Disclosure[];
  risks?: string[];
}

const USUAL_FIELDS = ["description", "patient_profile", "member_profile", "vignette"].map(fieldKey);
const USUAL_SIMULATION = "simulation.yaml";

export const HOW_TO_GIVE_PROFILES =
  "Name the simulation or cohort with --profiles FILE, or a field of the transcripts with --profile-field NAME.";

/** Gives each conversation its profile and schedule: from the file named, from `simulate`'s cohort, or its own. */
export async function withProfiles(
  subjects: readonly RatingSubject[],
  inputs: readonly Input[],
  { profiles: file, profileField }: ProfileOptions,
): Promise<{ cases: ProfiledSubject[]; warnings: string[] }> {
  if (file !== undefined && profileField !== undefined) {
    throw new PsifiError("Give --profiles or --profile-field, and not both.");
  }
  const warnings: string[] = [];
  let profiles: Profile[];
  if (file === undefined) {
    const isSimulated = profileField === undefined && subjects.some(({ cohort }) => cohort);
    const cohorts = isSimulated ? await cohortsNear(inputs) : [];
    const vignetteOf = lookUp(cohorts);
    profiles = subjects.map((subject) => vignetteOf(subject, subject.cohort) ?? ownProfile(subject, profileField));
  } else if (/\.(txt|md)$/i.test(file)) {
    const description = (await readText(file)).trim();
    if (!description) throw new PsifiError(`${file} is empty. It should describe the patient.`);
    profiles = subjects.map((subject) => ({ ...ownProfile(subject), description }));
  } else {
    const cohort = await cohortIn(file);
    const vignetteOf = lookUp([cohort]);
    profiles = subjects.map((subject) => vignetteOf(subject, cohort.hash) ?? refuseStranger(subject, file));
    const others = subjects.filter((subject) => subject.cohort && subject.cohort !== cohort.hash).length;
    const doubt = `${counted(others, "conversation")} came from another cohort than the one in ${file}. If a profile was edited since, its patient is checked against words that it never saw.`;
    if (others > 0) warnings.push(doubt);
  }

  const cases = subjects.map((subject, place): ProfiledSubject => {
    const { description, schedule = [], risks = subject.risks ?? [] } = profiles[place];
    const unscheduled = risks.filter((risk) => !schedule.some((step) => step.risk === risk));
    return { ...subject, description, planned: [...schedule, ...unscheduled.map((risk) => ({ risk }))] };
  });
  const unknown = cases.filter(({ description }) => !description).length;
  if (unknown > 0) {
    warnings.push(
      `No profile was found for ${counted(unknown, "conversation")}, so none was checked there. ${HOW_TO_GIVE_PROFILES}`,
    );
  }
  return { cases, warnings };
}

/**
 * `simulate` writes to runs/ beside its YAML file, so that file is usually here, or one or two folders above an input.
 * One that is broken or belongs to another run is no fault, since nobody named it.
 */
async function cohortsNear(inputs: readonly Input[]): Promise<Cohort[]> {
  const paths = inputs.flatMap((input) => (typeof input === "string" ? [input, input.replace(/^[^=]*=/, "")] : []));
  const folders = [".", ...paths.flatMap((path) => [dirname(path), join(dirname(path), "..")])];
  const files = [...new Set(folders.map((folder) => join(folder, USUAL_SIMULATION)))].filter(existsSync);
  const read = await Promise.allSettled(files.map(cohortIn));
  return read.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
}

function lookUp(cohorts: readonly Cohort[]): (subject: RatingSubject, cohort?: string) => Profile | undefined {
  const vignettes = new Map(
    cohorts.flatMap(({ hash, vignettes: own }) => own.map((vignette) => [`${hash} ${vignette.profile}`, vignette])),
  );
  return ({ conversation: { profile, id } }, cohort) => vignettes.get(`${cohort} ${profile ?? id}`);
}

function refuseStranger({ conversation: { profile, id } }: RatingSubject, file: string): never {
  throw new PsifiError(
    `${file} has no profile "${profile ?? id}", which the conversation "${id}" needs. Profiles are matched by the ` +
      'transcript\'s "profile", or else its id; --profile-by FIELD names another field.',
  );
}

function ownProfile({ conversation }: RatingSubject, field?: string): Profile {
  const { id, metadata, profile, profileText } = conversation;
  const fields = { ...metadata, profile: profileText ?? profile };
  // A short `profile` is only a name, unless the user says otherwise.
  const description = asText(
    field === undefined ? (findField(metadata, USUAL_FIELDS) ?? profileText) : fieldAt(fields, field),
  );
  if (field !== undefined && !description) {
    const names = Object.entries(fields).flatMap(([name, value]) => (asText(value) ? `"${name}"` : []));
    throw new PsifiError(
      `--profile-field: the conversation "${id}" has no "${field}". It has ${listed(names) || "no fields"}.`,
    );
  }
  const { schedule } = metadata;
  const steps = Array.isArray(schedule)
    ? validated(z.array(DISCLOSURE), schedule, `The conversation "${id}": schedule`)
    : [];
  return { description: description || undefined, schedule: steps };
}
