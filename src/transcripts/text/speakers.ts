import { isKnownRole, roleKey, SILENT_ROLES, THERAPIST_NAMES } from "../roles.ts";
import { asNarration, type SpeakerLabel, type TextLine, withLabelName } from "./lines.ts";

/** Labels of a title block or within a turn, which never name a speaker. */
const CAPTION =
  /^(date|time|title|topic|notes?|id|model|profile|setting|location|duration|summary|source|example|tip|step|turn|session|conversation|transcript)( \S+)?$/;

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
  const labels = lines.flatMap((line) => (line.label && !isCaption(line) ? [line.label] : []));
  const isPlain = (label: SpeakerLabel): boolean => !label.isDoubtful;
  const roles = labels.filter((label) => isRole(label) && !SILENT_ROLES.has(label.key));
  if (!(roles.length > 0 ? roles : labels).some(isPlain)) return lines;
  return lines.map((line) => (line.label?.isDoubtful ? { ...line, label: undefined } : line));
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
  return (label) => keys.has(label.key) || isRole(label);
}

const LONGEST_BLOCK = 50;
const NUMBERED = /^(\D+?) ?(\d+)$/;
const PERSON =
  /^(?:\p{Lu}[\p{L}'’.-]* ){0,3}\p{Lu}[\p{L}'’-]*(?:(?<= \p{Lu})\.)?(?=(?: \(.*\)|, (?:\d+|\p{Lu}\p{L}?\p{Lu}+))?$)/u;
const GREETING = /^(?:hi|hello|hey|good|welcome|thanks|yes|no|ok|okay|fine)\b/i;

/** `T1`, `C1`, `T2` number the turns. `Client 1` and `Client 2` who each speak again are two people. */
export function withoutLabelNumbers(lines: readonly TextLine[]): TextLine[] {
  const numbers = new Map<string, Set<string>>();
  const people = new Set(["speaker"]);
  const heard = new Set<string>();
  for (const { label, heading } of lines) {
    if (heading && !label) heard.clear();
    const [key, role, number] = NUMBERED.exec(label?.key ?? "") ?? [];
    if (!key || !isKnownRole(role)) continue;
    if (heard.has(key)) people.add(role);
    heard.add(key);
    numbers.set(role, (numbers.get(role) ?? new Set<string>()).add(number));
  }
  return lines.map((line) => {
    const name = NUMBERED.exec(line.label?.name ?? "")?.[1] ?? "";
    const count = people.has(roleKey(name)) ? 0 : (numbers.get(roleKey(name))?.size ?? 0);
    return count >= (numbers.size > 1 ? 1 : 3) ? withLabelName(line, name) : line;
  });
}

/** Takes title blocks (`Client: Maria Lopez`) out of the dialogue, and gives `Maria:` the role that hers states. */
export function withRolesForNames(lines: readonly TextLine[], isRole: LabelTest): TextLine[] {
  const used = new Set(lines.flatMap(({ label }) => (label ? [label.key] : [])));
  let cast: Credit[] = [];
  return lines.map((line, index) => {
    if ((index === 0 || lines[index - 1].heading) && line.number > (cast.at(-1)?.line.number ?? 0)) {
      const block = titleBlock(lines, index, isRole, used);
      if (block.length > 0) cast = block;
    }
    if (cast.some((credit) => credit.line === line)) return asNarration(line);
    const { label } = line;
    const matches = label && !isRole(label) ? cast.filter(({ names }) => names.includes(label.key)) : [];
    return matches.length === 1 ? withLabelName(line, matches[0].role) : line;
  });
}

interface Credit {
  line: TextLine;
  role: string;
  /** The labels by which the person may go. */
  names: string[];
}

/** A one-word reply looks like a name, so it takes a speaker of that name, a caption below, or two full names. */
function titleBlock(lines: readonly TextLine[], start: number, isRole: LabelTest, used: Set<string>): Credit[] {
  const cast: Credit[] = [];
  let hasCaption = false;
  for (let index = start; index < Math.min(lines.length, start + LONGEST_BLOCK); index++) {
    const line = lines[index];
    const { label, heading } = line;
    if (heading && !label) break;
    hasCaption ||= cast.at(-1)?.line === lines[index - 1] && cast.length > 0 && isCaption(line);
    if (!label) continue;
    if (cast.some(({ role, names }) => role === label.name || names.includes(label.key))) break;
    if (!isRole(label)) continue;
    const person = PERSON.exec(label.words.trim().slice(0, 80))?.[0];
    if (!person || GREETING.test(person) || label.name.length === 1) break;
    cast.push({ line, role: label.name, names: formsOf(person) });
  }
  const isUsed = cast.some(({ names }) => names.some((name) => used.has(name) && !isKnownRole(name)));
  const areFull = cast.length > 1 && cast.every(({ names }) => names[0].includes(" "));
  return isUsed || hasCaption || areFull ? cast : [];
}

function formsOf(person: string): string[] {
  const words = person.split(" ");
  const initials = words.length > 1 ? [words.map((word) => word[0]).join("")] : [];
  return [person, ...words, `${words[0]} ${words.at(-1)}`, ...initials].map(roleKey);
}
