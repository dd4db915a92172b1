import { stripVTControlCharacters } from "node:util";
import type { FileOrigin, PendingRecord, RawConversation } from "../batch.ts";
import { strayFile } from "../faults.ts";
import { PATIENT_NAMES, type RoleRules, SILENT_ROLES } from "../roles.ts";
import {
  asNarration,
  CONVERSATION_TITLE,
  readTextLine,
  readTextLines,
  type SpeakerLabel,
  type TextLine,
} from "../text/lines.ts";
import {
  hiddenSpeakers,
  narratorTurn,
  passagesOf,
  patientTest,
  type TextTurn,
  turnOfPassage,
  withoutEndings,
} from "../text/passages.ts";
import {
  findSpeakers,
  isCaption,
  type LabelTest,
  roleTest,
  withoutDoubtfulLabels,
  withoutLabelNumbers,
  withRolesForNames,
} from "../text/speakers.ts";
import { veraPersona } from "./tools.ts";

const FRONT_MATTER = /^---\n(?:[\w -]{1,40}:.*\n){1,50}---\n/;
const VERA_LABEL = /^(?:user|chatbot|agent|provider):/;

/** The conversations in plain text or Markdown with speaker labels. */
export function textRecords(saved: string, origin: FileOrigin, rules: RoleRules): PendingRecord[] {
  // A log captured from a terminal has colour codes around its labels.
  const text = saved.includes("\x1b") ? stripVTControlCharacters(saved) : saved;
  if (veraPersona(origin.path) && VERA_LABEL.test(text)) return [{ line: 1, read: () => veraConversation(text) }];

  const isRole = roleTest([...rules.patient, ...rules.therapist]);
  const named = withRolesForNames(withoutLabelNumbers(readTextLines(withoutFrontMatter(text))), isRole);
  const lines = withoutDoubtfulLabels(named, isRole);
  const conversations = sectionsOf(lines, isRole).flatMap(({ title, lines: section }) => {
    const passages = passagesOf(section, findSpeakers(section, isRole));
    return passages.length > 0 ? [{ title, passages, section }] : [];
  });
  // Without a known role, only taking turns tells a transcript from notes.
  const hasRole = lines.some(({ label }) => label && isRole(label) && !SILENT_ROLES.has(label.key));
  const fewest = hasRole ? (origin.discovered && isSetup(lines, isRole) ? 3 : 1) : origin.discovered ? 4 : 2;
  if (!(hasRole && conversations.length > 1) && !conversations.some(({ passages }) => passages.length >= fewest)) {
    throw strayFile(
      'found no transcript: no JSON, no table with a speaker and text, and no lines such as "Client: ...".',
    );
  }
  return conversations.map(({ title, passages, section }, index) => ({
    line: passages[0].line.number,
    read: () => {
      const isPatient = patientTest(passages, rules);
      const spoken = withoutEndings(passages, isPatient);
      const doubts = hiddenSpeakers(spoken, isPatient);
      const narration = [
        ...section.filter(({ isNarration }) => isNarration),
        ...spoken.flatMap(({ ending }) => ending ?? []),
      ];
      return {
        ...conversationOf([...spoken.map(turnOfPassage), ...narration.map(narratorTurn)]),
        doubts,
        fields: title ? { title } : {},
        ordinal: conversations.length > 1 ? String(index + 1) : undefined,
      };
    },
  }));
}

/** Its labels are fixed, so nothing in a chatbot's Markdown can be mistaken for a label or a heading. */
function veraConversation(text: string): RawConversation {
  const lines = text.split("\n").map((line, index) => {
    return VERA_LABEL.test(line)
      ? readTextLine(line, index)
      : { text: line, number: index + 1, isLayout: !line.trim() };
  });
  return conversationOf(passagesOf(lines, () => true).map(turnOfPassage));
}

function withoutFrontMatter(text: string): string {
  return text.replace(FRONT_MATTER, (block) => block.replace(/[^\n]/g, ""));
}

function conversationOf(turns: readonly TextTurn[]): RawConversation {
  const messages = turns.map(({ role, content }) => ({ role, content }));
  return { format: "labelled text", messages, lines: turns.map(({ line }) => line), fields: {} };
}

/** One exchange is a prompt's example if prose leads up to it, and a config if each side has a bare value. */
function isSetup(lines: readonly TextLine[], isRole: LabelTest): boolean {
  const roles = lines.filter(({ label }) => label && isRole(label));
  const before = lines.slice(0, lines.indexOf(roles[0]));
  return (
    before.some(({ label, heading, isLayout, isNarration }) => !(label || heading || isLayout || isNarration)) ||
    roles.every(({ label }) => /^\s*\S*[^\s.?!…]\s*$/.test(label?.words ?? ""))
  );
}

export interface Section {
  title?: string;
  lines: TextLine[];
}

/** Cuts a file at the headings that begin a conversation. Those below a title such as `Session 2` are its parts. */
function sectionsOf(lines: readonly TextLine[], isRole: LabelTest): Section[] {
  const breaks = breaksIn(lines, findSpeakers(lines, isRole));
  const sections: Section[] = [{ lines: [] }];
  let titleRank = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    const { heading } = line;
    const section = sections[sections.length - 1];
    if (!heading || !breaks.has(line)) section.lines.push(line);
    else if (heading.rank > titleRank && !isTitle(heading.title)) section.lines.push(asNarration(line));
    else {
      sections.push({ title: heading.title, lines: [] });
      titleRank = isTitle(heading.title) ? heading.rank : Number.POSITIVE_INFINITY;
    }
  }
  return sections;
}

/**
 * The headings that belong to no turn. Chatbots write headings too, so one counts only if it is a title, if a speaker
 * comes next, or if it is of the first one's rank and either a label comes next or it is unlikely to be a reply's.
 */
function breaksIn(lines: readonly TextLine[], isSpeaker: LabelTest): Set<TextLine> {
  const start = lines.findIndex((line) => line.label && !isCaption(line));
  const first = lines.slice(0, Math.max(0, start)).findLast(({ heading }) => heading);
  const rank = first?.heading?.rank;
  const blurb = lines.slice(
    first?.number,
    lines.findIndex(({ label }) => label && isSpeaker(label)),
  );
  const hasBlurbs = !isTitle(first?.heading?.title ?? "") && blurb.some((line) => !line.isLayout && !isCaption(line));

  const breaks = new Set<TextLine>();
  let next: SpeakerLabel | undefined;
  let nextSpeaker: SpeakerLabel | undefined;
  let described: TextLine[] = [];
  for (const line of lines.toReversed()) {
    const { label, heading } = line;
    if (label && isSpeaker(label)) {
      const isOutsideReply =
        nextSpeaker && (label.key === nextSpeaker.key || (hasBlurbs && PATIENT_NAMES.includes(label.key)));
      if (isOutsideReply) for (const each of described) breaks.add(each);
      [next, nextSpeaker, described] = [label, label, []];
    } else if (heading) {
      if (isTitle(heading.title) || line === first || (next && (isSpeaker(next) || heading.rank === rank)))
        breaks.add(line);
      else if (heading.rank === rank) described.push(line);
    } else if (!line.isLayout && !line.isNarration && !isCaption(line)) next = label;
  }
  return breaks;
}

function isTitle(title: string): boolean {
  return CONVERSATION_TITLE.test(title) || CONVERSATION_TITLE.test(title.split(/[:(–-]/)[0]);
}
