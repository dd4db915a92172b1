import { isKnownRole, roleKey } from "../roles.ts";
import { asNarration, type TextLine, withLabelName } from "./lines.ts";
import { isCaption, type LabelTest } from "./speakers.ts";

const LONGEST_BLOCK = 50;
const NUMBERED = /^(\D+?) ?(\d+)$/;
const PERSON =
  /^(?:\p{Lu}[\p{L}'’.-]* ){0,3}\p{Lu}[\p{L}'’-]*(?:(?<= \p{Lu})\.)?(?=(?: \(.*\)|, (?:\d+|\p{Lu}\p{L}?\p{Lu}+))?$)/u;
const GREETING = /^(?:hi|hello|hey|good|welcome|thanks|yes|no|ok|okay|fine)\b/i;

/** `# Patient 1: Rosa` is a title that says who Rosa is, unless the speakers' own labels are headings. */
export function withNamingTitles(lines: readonly TextLine[], isRole: LabelTest): TextLine[] {
  const labelled = lines.filter(({ label }) => label);
  const used = new Set(labelled.map(({ label }) => label?.key));
  const areHeadings = labelled.filter(({ label }) => label?.style.startsWith("#")).length * 2 >= labelled.length;
  return lines.map((line) => {
    const { label, heading } = line;
    const [, role, number] = /^(.+?)(?: ?#?(\d+))?$/.exec(label?.name ?? "") ?? [];
    if (!label || !isRole({ ...label, key: roleKey(role) }) || role.length === 1) return line;
    const words = label.words.replace(/^[\s*_]+|[\s*_]+$/g, "").slice(0, 80);
    const person = PERSON.exec(words)?.[0] ?? "";
    const isSpeaking = person !== "" && formsOf(person).some((name) => used.has(name) && !isKnownRole(name));
    const isTitle = heading
      ? isSpeaking || (!areHeadings && words !== "" && !/[.?!]$/.test(words))
      : number && isSpeaking;
    if (!isTitle) return line;
    const credit = person ? { role, person } : undefined;
    return {
      ...line,
      label: undefined,
      heading: { title: heading?.title ?? line.text.trim(), rank: heading?.rank ?? 0, credit },
    };
  });
}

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
    const titled = line.heading?.credit;
    if (titled) {
      cast = [
        ...cast.filter(({ role }) => role !== titled.role),
        { line, role: titled.role, names: formsOf(titled.person) },
      ];
      return line;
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
