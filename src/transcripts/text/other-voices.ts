import { groupedBy } from "../../io/grouping.ts";
import { type FaultError, invalidRecord, quotedText } from "../faults.ts";
import { isKnownRole, SILENT_ROLES } from "../roles.ts";
import type { SpeakerLabel, TextLine } from "./lines.ts";
import type { Passage } from "./passages.ts";
import { isCaption, type LabelTest } from "./speakers.ts";

/** A line that leads up to someone else's words. */
const INTRODUCES = /(?:[:：]|\b(?:said|says|told me|wrote|texted|went|goes|like this|was like)\W{0,3})\s*$/i;
/** What people head a line of their own with. Any other capitalised word before a colon may be a name. */
const TOPIC =
  /^(?:me|i|sleep|mood|appetite|energy|work|school|home|food|diet|money|family|friend|health|pain|stress|anxiety|weight|exercise|reason|result|goal|plan|pro|con|fact|rule|issue|point|case|thing|main|verdict|status|lesson|advice|idea|fear|worry|worrie|thought|symptom|trigger|day|night|week(?:end)?|afternoon|tomorrow|before|after|then|now|next|later|again|still|here|there|look|listen|okay|ok|yes|no|yeah|right|sorry|good|bad|best|worst|one|two|three|spoiler|reminder|med|background|context|situation|\w{2,}(?:ing|tion|sion|ness|ment|ship|ity))s?$/;

/**
 * Puts a quotation back into the patient's turn: `Doctor: take these`, where Doctor is neither of the two who talk.
 * It is one if it is introduced, or is not set out as the turns are. Where nothing tells, the run stops.
 */
export function withoutQuotations(
  passages: readonly Passage[],
  isPatient: LabelTest,
  named: readonly string[],
): Passage[] {
  const byKey = [
    ...groupedBy(
      passages.filter(({ label }) => !SILENT_ROLES.has(label.key)),
      ({ label }) => label.key,
    ).values(),
  ];
  const openers = new Set(passages.filter(({ label }, index) => label.key !== passages[index - 1]?.label.key));
  const answered = new Set(
    passages
      .filter((_, index) => passages[index + 1] && isPatient(passages[index + 1].label))
      .map(({ label }) => label.key),
  );
  const isBlock = ({ label }: Passage): boolean => label.style.startsWith(">");
  const areBlocks =
    passages.some((passage) => isPatient(passage.label)) &&
    passages.every((passage) => isBlock(passage) || !isPatient(passage.label));
  const unquoted = (each: readonly Passage[]): number =>
    each.filter((passage) => (areBlocks || !isBlock(passage)) && openers.has(passage)).length;
  const main = byKey
    .toSorted((a, b) => unquoted(b) - unquoted(a))
    .slice(0, 2)
    .map(([first]) => first);
  const marksOf = ({ label, line }: Passage): string =>
    `${label.style.slice(0, -1)} ${label.isTimed} ${/^\s/.test(line.text)}`;
  const endsInGap = ({ rest }: Passage): boolean => rest.at(-1)?.isLayout === true;
  const hasGaps = passages.filter(endsInGap).length * 2 >= passages.length;

  const isQuotation = (passage: Passage, before: Passage, next: Passage | undefined): boolean => {
    const { key, name, isTimed } = passage.label;
    if (SILENT_ROLES.has(key) || isTimed) return false;
    const lead = before.rest.findLast(({ isLayout }) => !isLayout)?.text ?? before.label.words;
    const own = main.find(({ label }) => label.key === key);
    if (own) {
      if (isBlock(passage) && !isBlock(own)) return true;
      const isSetApart = /:\s*$/.test(lead) || marksOf(passage) !== marksOf(own);
      return isPatient(before.label) && !isPatient(own.label) && isSetApart && next?.label.key === key;
    }
    if (named.includes(key) || !isPatient(before.label) || isPatient(passage.label)) return false;
    const isOdd = !main.some((each) => marksOf(each) === marksOf(passage)) || (hasGaps && !endsInGap(before));
    if (isOdd || INTRODUCES.test(lead.slice(-40))) return true;
    // Someone whom the patient answers is in the room.
    if (answered.has(key) || !isKnownRole(key)) return false;
    throw unclearVoice(passage.line, name, before.label);
  };
  const kept: Passage[] = [];
  for (const [index, passage] of passages.entries()) {
    const before = kept.at(-1);
    if (!before || !isQuotation(passage, before, passages[index + 1]))
      kept.push({ ...passage, rest: [...passage.rest] });
    else for (const line of [{ ...passage.line, label: undefined }, ...passage.rest]) before.rest.push(line);
  }
  return kept;
}

function unclearVoice({ number }: TextLine, name: string, speaker: SpeakerLabel): FaultError {
  return invalidRecord(
    `${quotedText(name)} may be another speaker. If so, add --therapist ${quotedText(name)} to keep their words from ` +
      `the patient's. If ${quotedText(speaker.name)} is still speaking, indent the line.`,
    number,
  );
}

const COMPANION = /^(?:mother|mom|mum|father|dad|parent|wife|husband|partner|son|daughter|nurse|interpreter)$/;
/** Words that lead into a sentence and look like a name. Adverbs are listed, since `Emily` ends as they do. */
const LEAD_IN =
  /^(?:(?:honest|serious|actual|basical|frank|real|final|last|most|literal)ly|\w+day|also|and|but|so|like|plus|anyway|well|first|second|third|update|edit|question|answer|problem|truth|btw|fyi|tbh|imo|p\.?s)$/;

/**
 * Stops at a label that was taken for speech but is probably a misspelt speaker or, in a patient's turn, a third person.
 * `Sleep: Bad` is more likely the patient's own words, so for that it returns a doubt.
 */
export function hiddenSpeakers(passages: readonly Passage[], isPatient: LabelTest): string[] {
  const doubtful: string[] = [];
  // Past the limit on speakers the conversation is refused anyway.
  const speakers = [...new Map(passages.map(({ label }) => [label.key, label])).values()].slice(0, 50);
  for (const { label: speaker, line: first, rest } of passages) {
    const isList = new Set(rest.flatMap(({ label }) => label?.key ?? [])).size > 2;
    let lead = speaker.words;
    for (const line of rest) {
      const { label } = line;
      const isIntroduced = INTRODUCES.test(lead.slice(-40));
      if (!line.isLayout && !(label && isIntroduced)) lead = line.text;
      if (!label || isCaption(line) || line.text.search(/\S/) > first.text.search(/\S/)) continue;
      const alike = speakers.filter(({ style }) => style.slice(0, -1) === label.style.slice(0, -1));
      const meant = alike.find(({ key }) => isNearMiss(label.key, key));
      if (meant) {
        const fix = `Correct it. If ${quotedText(speaker.name)} is still speaking, indent the line.`;
        throw invalidRecord(
          `${quotedText(label.name)} may be a misspelling of ${quotedText(meant.name)}. ${fix}`,
          line.number,
        );
      }
      if (isIntroduced || alike.length === 0 || !isPatient(speaker) || !looksLikeSpeaker(label, speaker)) continue;
      if (COMPANION.test(label.key) || !(isList || label.key.split(" ").every((word) => TOPIC.test(word))))
        throw unclearVoice(line, label.name, speaker);
      doubtful.push(quotedText(label.name));
    }
  }
  const fix = "If it names another speaker, pass that name to --therapist.";
  return doubtful.slice(0, 1).map((name) => `a line that opens with ${name} was kept as the patient's words. ${fix}`);
}

/** Whether two names differ only in a number, or in one place by a letter or, if they are long, two. */
function isNearMiss(seen: string, name: string): boolean {
  if (seen.replace(/ ?\d+$/, "") === name.replace(/ ?\d+$/, "")) return true;
  const shorter = Math.min(seen.length, name.length);
  let [start, end] = [0, 0];
  while (start < shorter && seen[start] === name[start]) start++;
  while (start + end < shorter && seen.at(-1 - end) === name.at(-1 - end)) end++;
  return name.length >= 4 && Math.max(seen.length, name.length) - start - end <= (name.length >= 6 ? 2 : 1);
}

function looksLikeSpeaker({ name, key, style, words }: SpeakerLabel, speaker: SpeakerLabel): boolean {
  if (COMPANION.test(key)) return true;
  const opensTurn = words.trim() ? /^\P{L}*\p{Lu}/u.test(words) : !speaker.words.trim();
  // Where nobody uses capitals, their absence says nothing.
  const isLowerCase = speaker.style.endsWith("a") && style.endsWith("a") && !name.includes(" ");
  const isFullName = /^\p{Lu}\S* \p{Lu}/u.test(name);
  return (isLowerCase || ((opensTurn || isFullName) && !/(?:^| )\p{Ll}/u.test(name))) && !LEAD_IN.test(key);
}
