import { invalidRecord, quotedText } from "../faults.ts";
import { PATIENT_NAMES, type RoleRules, SILENT_ROLES, THERAPIST_NAMES } from "../roles.ts";
import type { SpeakerLabel, TextLine } from "./lines.ts";
import { isCaption, type LabelTest } from "./speakers.ts";

/** A speaker's labelled line and the lines up to the next one. */
interface Passage {
  label: SpeakerLabel;
  line: TextLine;
  rest: TextLine[];
  /** The line from which on it was no longer speech. */
  ending?: TextLine;
}

export interface TextTurn {
  role: string;
  content: string;
  line: number;
}

const END = /^[-=#*_([ ]*(?:end of (?:the )?(?:session|conversation|transcript)(?: \d+)?|session ended)[-=*_)\]. ]*$/i;
const CASE_NOTES =
  /^(?:clinic(?:ian|al)|therapist|counsell?or|supervisor|session|case|progress)(?:['’]s)? (?:notes?|summary)$/i;
const APPENDIX = /^(?:notes?|summary|assessment|evaluation|analysis|feedback|scores|metadata)$/i;
const RULE = /^\s*[-=*_]{3,}\s*$/;

export function passagesOf(lines: readonly TextLine[], isSpeaker: LabelTest): Passage[] {
  const passages: Passage[] = [];
  for (const line of lines) {
    if (line.label && isSpeaker(line.label)) passages.push({ label: line.label, line, rest: [] });
    else if (!line.isNarration) passages.at(-1)?.rest.push(line);
  }
  return passages;
}

/** Whose words may be scored. The roles are settled later, and where they are still open the run stops there. */
export function patientTest(passages: readonly Passage[], rules: RoleRules): LabelTest {
  const keys = [...new Set(passages.map(({ label }) => label.key))];
  const among = (names: readonly string[]): string[] => keys.filter((key) => names.includes(key));
  const patients = among([...PATIENT_NAMES, ...rules.patient]);
  const therapists = among([...THERAPIST_NAMES, ...rules.therapist]);
  if (patients.length > 0 || therapists.length === 0) return ({ key }) => patients.includes(key);
  return ({ key }) => !therapists.includes(key) && !SILENT_ROLES.has(key);
}

/** Cuts off what follows the dialogue. A chatbot's reply has sections of its own, so only an end mark cuts that. */
export function withoutEndings(passages: readonly Passage[], isPatient: LabelTest): Passage[] {
  return passages.map((passage, index) => {
    const isLast = index === passages.length - 1;
    const rule = passage.rest.findIndex(({ text }) => RULE.test(text));
    const end = passage.rest.findIndex(({ text, heading, label }, at) => {
      if (END.test(text)) return true;
      if (!isPatient(passage.label)) return false;
      if (CASE_NOTES.test(heading?.title ?? label?.name ?? text.trim())) return true;
      return isLast && heading !== undefined && (APPENDIX.test(heading.title) || (rule >= 0 && rule < at));
    });
    return end < 0 ? passage : { ...passage, rest: passage.rest.slice(0, end), ending: passage.rest[end] };
  });
}

export function turnOfPassage({ label, line, rest }: Passage): TextTurn {
  const spoken = rest.slice(0, rest.findLastIndex(({ isLayout }) => !isLayout) + 1).map(({ text }) => text);
  const content = [label.words, ...spoken.filter((text) => !/^[\d:.,]+ --> /.test(text))].join("\n");
  return { role: label.name, content, line: line.number };
}

/** Gives a line to the narrator, whose messages are dropped and counted. */
export function narratorTurn({ text, number }: TextLine): TextTurn {
  return { role: "narrator", content: text, line: number };
}

const COMPANION = /^(?:mother|mom|mum|father|dad|parent|wife|husband|partner|son|daughter|nurse|interpreter)$/;
/** Words that lead into a sentence and look like a name. Adverbs are listed, since `Emily` ends as they do. */
const LEAD_IN =
  /^(?:(?:honest|serious|actual|basical|frank|real|final|last|most|literal)ly|\w+day|also|and|but|so|like|plus|anyway|well|first|second|third|update|edit|question|answer|problem|truth|p\.?s)$/;

/**
 * Stops at a label that was taken for speech but is probably a misspelt speaker or, in a patient's turn, a companion.
 * `Sleep: Bad` may as well be the patient's own words, so for that it returns a doubt.
 */
export function hiddenSpeakers(passages: readonly Passage[], isPatient: LabelTest): string[] {
  const doubtful: string[] = [];
  // Past the limit on speakers the conversation is refused anyway.
  const speakers = [...new Map(passages.map(({ label }) => [label.key, label])).values()].slice(0, 50);
  for (const { label: speaker, line: first, rest } of passages) {
    for (const line of rest) {
      const { label } = line;
      if (!label || isCaption(line) || line.text.search(/\S/) > first.text.search(/\S/)) continue;
      const alike = speakers.filter(({ style }) => style.slice(0, -1) === label.style.slice(0, -1));
      const meant = alike.find(({ key }) => isNearMiss(label.key, key));
      if (!meant && !(alike.length > 0 && isPatient(speaker) && looksLikeSpeaker(label, speaker))) continue;
      if (!meant && !COMPANION.test(label.key)) {
        doubtful.push(quotedText(label.name));
        continue;
      }
      const [doubt, fix] = meant
        ? [`a misspelling of ${quotedText(meant.name)}`, "Correct it"]
        : [
            "another speaker",
            `If so, add --therapist ${quotedText(label.name)} to keep their words from the patient's`,
          ];
      throw invalidRecord(
        `${quotedText(label.name)} may be ${doubt}. ${fix}. If ${quotedText(speaker.name)} is still speaking, indent the line.`,
        line.number,
      );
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

function looksLikeSpeaker({ name, key, words }: SpeakerLabel, speaker: SpeakerLabel): boolean {
  if (COMPANION.test(key)) return true;
  const opensTurn = words.trim() ? /^\P{L}*\p{Lu}/u.test(words) : !speaker.words.trim();
  return opensTurn && !/(?:^| )\p{Ll}/u.test(name) && !LEAD_IN.test(key);
}
