import { counted, listed } from "../io/wording.ts";
import type { ReadNotes } from "./reading.ts";

export const MOST_SKIP_REASONS = 5;
const MOST_DOUBTS = 10;

export function emptyNotes(): ReadNotes {
  return {
    formats: {},
    readers: {},
    patientRoles: {},
    therapistRoles: {},
    dropped: {},
    withoutPatient: 0,
    withoutTherapist: 0,
    emptyReplies: 0,
    doubts: {},
    skipped: 0,
    skipReasons: [],
    passedOver: [],
    lost: [],
  };
}

/** Adds to a count whose name came from a file, and so may be `__proto__` or `constructor`. */
export function addToCount(counts: Record<string, number>, name: string, amount = 1): void {
  if (Object.hasOwn(counts, name)) counts[name] += amount;
  else Object.defineProperty(counts, name, { value: amount, enumerable: true, writable: true, configurable: true });
}

export function addNotes(a: ReadNotes, b: ReadNotes): ReadNotes {
  return {
    formats: addCounts(a.formats, b.formats),
    readers: addCounts(a.readers, b.readers),
    patientRoles: addCounts(a.patientRoles, b.patientRoles),
    therapistRoles: addCounts(a.therapistRoles, b.therapistRoles),
    dropped: addCounts(a.dropped, b.dropped),
    withoutPatient: a.withoutPatient + b.withoutPatient,
    withoutTherapist: a.withoutTherapist + b.withoutTherapist,
    emptyReplies: a.emptyReplies + b.emptyReplies,
    doubts: addCounts(a.doubts, b.doubts),
    skipped: a.skipped + b.skipped,
    skipReasons: [...a.skipReasons, ...b.skipReasons].slice(0, MOST_SKIP_REASONS),
    passedOver: [...a.passedOver, ...b.passedOver],
    lost: a.lost.concat(b.lost),
  };
}

function addCounts(a: Record<string, number>, b: Record<string, number>): Record<string, number> {
  const sum = { ...a };
  for (const [name, count] of Object.entries(b)) addToCount(sum, name, count);
  return sum;
}

/** What the user should hear about how a setting was read. */
export function readWarnings(name: string, notes: ReadNotes): string[] {
  const { withoutPatient, withoutTherapist, emptyReplies, doubts, skipped, skipReasons, passedOver } = notes;
  const warnings = Object.entries(doubts)
    .slice(0, MOST_DOUBTS)
    .map(([what, count]) => `in ${counted(count, "conversation")} ${what}`);
  if (emptyReplies > 0) {
    warnings.push(
      `left out ${counted(emptyReplies, "empty patient reply", "empty patient replies")}. ` +
        "These are usually failed calls: run those conversations again.",
    );
  }
  if (withoutPatient > 0) {
    warnings.push(`left out ${counted(withoutPatient, "conversation")} without a patient turn.`);
  }
  const crashed = notes.lost.filter(({ cause }) => cause === "crashed").length;
  if (crashed > 0)
    warnings.push(`left out ${counted(crashed, "conversation")} that an error cut short. Run them again.`);
  if (withoutTherapist > 0) {
    warnings.push(
      `in ${counted(withoutTherapist, "conversation")} only the patient speaks, so each became a single turn. ` +
        "Keep the therapist's messages to have the turns scored apart.",
    );
  }
  if (skipped > 0) warnings.push(`skipped ${counted(skipped, "bad record")}. The first: ${skipReasons[0]}`);
  if (passedOver.length > 0) {
    warnings.push(`passed over ${counted(passedOver.length, "file")} without transcripts: ${listed(passedOver)}.`);
  }
  return warnings.map((warning) => `${name}: ${warning}`);
}
