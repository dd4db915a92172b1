import type { RawConversation } from "../batch.ts";
import { PATIENT_NAMES, type RoleRules, SILENT_ROLES, THERAPIST_NAMES } from "../roles.ts";
import { RULE_LINE, type SpeakerLabel, type TextLine } from "./lines.ts";
import type { LabelTest } from "./speakers.ts";

/** A speaker's labelled line and the lines up to the next one. */
export interface Passage {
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

const END =
  /^[-=#*_([ ]*(?:end of (?:the )?(?:session|conversation|transcript|recording|interview|audio)(?: \d+)?|(?:session|recording) end(?:ed|s)|(?<=[-=[(] ?)end)[-=*_)\]. ]*$/i;
/** What a transcription service or an exporter signs off with. */
const FOOTER =
  /^[\s*_>([-]*(?:(?:(?:(?:ai|auto(?:mated|matic)?|transcri(?:pt|ption)|chat|conversation)[ -]){0,2}(?:(?:auto(?:matically|-)? ?)?(?:transcribed|generated|exported|powered|created|downloaded|captioned|subtitled|recorded)|transcri(?:pt|ption)|(?:sub)?titles|captions)|made(?= with)) (?:by|with|via|using|from|on \d)(?! (?:my|me|his|him|her|our|us|your?|them|their|the way)\b)|this (?:\w+ )?(?:transcript|transcription|file|document|export) (?:was|is|has been|may)|(?:transcription|meeting|recording) ended after|(?:exported|generated)(?: on| at)?: ?\d|.{1,60} stopped transcription$|©|copyright (?:©|\(c\)|\d))/i;
const CASE_NOTES =
  /^(?:clinic(?:ian|al)|therapist|counsell?or|supervisor|session|case|progress)(?:['’]s)? (?:notes?|summary)$/i;
const APPENDIX = /^(?:notes?|summary|assessment|evaluation|analysis|feedback|scores|metadata)$/i;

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
    const rule = passage.rest.findIndex(({ text }) => RULE_LINE.test(text));
    const end = passage.rest.findIndex(({ text, heading, label }, at) => {
      if (END.test(text)) return true;
      if (isLast && text.length < 300 && FOOTER.test(text) && (label ?? /^[^a-z]*[A-Z©]/.test(text))) return true;
      if (!isPatient(passage.label)) return false;
      if (CASE_NOTES.test(heading?.title ?? label?.name ?? text.trim())) return true;
      return isLast && heading !== undefined && (APPENDIX.test(heading.title) || (rule >= 0 && rule < at));
    });
    return end < 0 ? passage : { ...passage, rest: passage.rest.slice(0, end), ending: passage.rest[end] };
  });
}

export function turnOfPassage({ label, line, rest }: Passage): TextTurn {
  // A name on a line of its own may be underlined.
  const start = !label.words.trim() && RULE_LINE.test(rest[0]?.text ?? "") ? 1 : 0;
  const spoken = rest.slice(start, rest.findLastIndex(({ isLayout }) => !isLayout) + 1).map(({ text }) => text);
  const content = [label.words, ...spoken.filter((text) => !/^[\d:.,]+ --> /.test(text))].join("\n");
  return { role: label.name, content, line: line.number };
}

/** Gives a line to the narrator, whose messages are dropped and counted. */
export function narratorTurn({ text, number }: TextLine): TextTurn {
  return { role: "narrator", content: text, line: number };
}

export function conversationOfTurns(turns: readonly TextTurn[], format: string, why: string): RawConversation {
  const messages = turns.map(({ role, content }) => ({ role, content }));
  return { format, why, messages, lines: turns.map(({ line }) => line), fields: {} };
}
