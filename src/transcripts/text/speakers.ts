import { groupedBy } from "../../io/grouping.ts";
import { isKnownRole, SILENT_ROLES, THERAPIST_NAMES } from "../roles.ts";
import type { SpeakerLabel, TextLine } from "./lines.ts";

/** Labels of a title block or within a turn, which never name a speaker. */
const CAPTION =
  /^(date|time|title|topic|notes?|id|model|profile|setting|location|duration|summary|source|example|tip|step|turn|session|conversation|transcript)( \S+)?$/;

/** How a speech recogniser names the voices that it hears. */
const NUMBERED_VOICE = /^speaker ?(?:\d+|[a-z])$/;

export type LabelTest = (label: SpeakerLabel) => boolean;

/** Whether a label is a role that psifi knows or that an option names. */
export function roleTest(named: readonly string[]): LabelTest {
  return ({ key }) => named.includes(key) || (isKnownRole(key) && !CAPTION.test(key));
}

export function isCaption({ label }: TextLine): boolean {
  return label !== undefined && CAPTION.test(label.key);
}

/** `- Doctor: ask about it` is an item in a reply, unless the file lists its speakers that way. */
export function withoutDoubtfulLabels(lines: readonly TextLine[], isRole: LabelTest): readonly TextLine[] {
  const labels = labelsIn(lines);
  const isPlain = (label: SpeakerLabel): boolean => !label.isDoubtful;
  const roles = labels.filter((label) => isRole(label) && !SILENT_ROLES.has(label.key));
  const plain = (roles.length > 0 ? roles : labels).filter(isPlain);
  // A plain label may be the odd one out instead, where someone is quoted.
  const likely = likelySpeakers(labels, isRole);
  const doubtful = likely.filter((label) => label.isDoubtful);
  const isUsual =
    likely[0]?.isDoubtful &&
    doubtful.length > plain.length &&
    new Set(doubtful.map(({ key }) => key)).size > 1 &&
    new Set(plain.map(({ key }) => key)).size < 2;
  if (plain.length === 0 || isUsual) return lines;
  return lines.map((line) => (line.label?.isDoubtful ? { ...line, label: undefined } : line));
}

/** Where speakers are named by headings, `## 🧑 Patient (10:03)` is one, and so is a name that keeps coming back. */
export function withHeadingLabels(lines: readonly TextLine[], isRole: LabelTest): readonly TextLine[] {
  const isHeading = ({ style }: SpeakerLabel): boolean => style.startsWith("#");
  const rankOf = ({ style }: SpeakerLabel): string => style.replace(/[^#]/g, "");
  const candidateOf = ({ label, heading }: TextLine): SpeakerLabel | undefined => {
    const speaker = label ?? heading?.speaker;
    return speaker && !CAPTION.test(speaker.key) ? speaker : undefined;
  };
  const likely = likelySpeakers(
    lines.flatMap((line) => candidateOf(line) ?? []),
    isRole,
  );
  const headings = likely.filter(isHeading);
  const first = headings.find((label) => isRole(label) || label.isTimed) ?? headings[0];
  if (headings.length * 2 <= likely.length) return lines;
  const peers = headings.filter((label) => rankOf(label) === rankOf(first));
  const hasBothRoles =
    new Set(peers.filter((label) => isRole(label) && !SILENT_ROLES.has(label.key)).map(({ key }) => key)).size > 1;
  const speakers = new Set(peers.filter((label) => !hasBothRoles || isRole(label) || label.isTimed));
  return lines.map((line) => {
    const label = line.heading?.speaker;
    return label && !line.label && speakers.has(label) ? { ...line, heading: undefined, label } : line;
  });
}

/** A known role, a label with a time, or one that comes back. */
function likelySpeakers(labels: readonly SpeakerLabel[], isRole: LabelTest): SpeakerLabel[] {
  const byKey = groupedBy(labels, ({ key }) => key);
  return labels.filter((label) => isRole(label) || label.isTimed || byKey.get(label.key)?.[1]);
}

function labelsIn(lines: readonly TextLine[]): SpeakerLabel[] {
  return lines.flatMap((line) => (line.label && !isCaption(line) ? [line.label] : []));
}

/**
 * Tells speakers' labels from words that happen to precede a colon. A speaker is a known role, or the commonest other
 * label where a side is still unnamed, or a further label that keeps coming back in the speakers' style.
 */
export function findSpeakers(lines: readonly TextLine[], isRole: LabelTest): LabelTest {
  const counts = new Map<string, { label: SpeakerLabel; count: number }>();
  for (const line of lines) {
    const { label } = line;
    if (!label || SILENT_ROLES.has(label.key) || (isCaption(line) && !isRole(label))) continue;
    const seen = counts.get(label.key) ?? { label, count: 0 };
    counts.set(label.key, { ...seen, count: seen.count + 1 });
  }
  const ranked = [...counts.values()].sort((a, b) => b.count - a.count);
  const therapist = ranked.find(({ label }) => THERAPIST_NAMES.includes(label.key));
  const roles = ranked.filter(
    (each) => each === therapist || (isRole(each.label) && !THERAPIST_NAMES.includes(each.label.key)),
  );
  const isInStyle = ({ label }: { label: SpeakerLabel }): boolean =>
    roles.some((role) => role.label.style === label.style);
  const names = ranked
    .filter(({ label }) => !isRole(label))
    .sort((a, b) => Number(isInStyle(b)) - Number(isInStyle(a)));
  const main = [...roles, ...names].slice(0, 2);

  const fewest = main.at(-1)?.count ?? 0;
  const often = Math.max(Math.min(3, fewest + 1), fewest / 4);
  const further = names.filter(
    ({ label, count }) => count >= often && main.some((each) => each.label.style === label.style),
  );
  const keys = new Set([...main, ...further].map(({ label }) => label.key));
  // Where the speakers' labels have a time or brackets, so has that of someone who speaks only once.
  const isMarkedAlike = (label: SpeakerLabel): boolean =>
    !CAPTION.test(label.key) &&
    main.some(
      ({ label: { style, isTimed, frame } }) =>
        style.slice(0, -1) === label.style.slice(0, -1) &&
        (isTimed ? label.isTimed && label.frame === frame : style.startsWith("[")),
    );
  const isNumbered = main.length > 0 && main.every(({ label }) => NUMBERED_VOICE.test(label.key));
  return (label) =>
    keys.has(label.key) || (isNumbered && NUMBERED_VOICE.test(label.key)) || isRole(label) || isMarkedAlike(label);
}
