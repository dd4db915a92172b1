import { withLineFeeds } from "../../io/text.ts";
import type { FileOrigin, PendingRecord, RawConversation } from "../batch.ts";
import { FaultError, faultOf, invalidRecord, quotedText, strayFile } from "../faults.ts";
import { hasExtension } from "../open-file.ts";
import { type RoleRules, SILENT_ROLES } from "../roles.ts";
import { GREETS } from "../speech.ts";
import { dialogueLines, readTextLine, readTextLines, splitLines, type TextLine } from "../text/lines.ts";
import { withNamingTitles, withoutLabelNumbers, withRolesForNames } from "../text/names.ts";
import { hiddenSpeakers, withoutQuotations } from "../text/other-voices.ts";
import {
  conversationOfTurns,
  narratorTurn,
  type Passage,
  passagesOf,
  patientTest,
  type TextTurn,
  turnOfPassage,
  withoutEndings,
} from "../text/passages.ts";
import { sectionsOf } from "../text/sections.ts";
import { findSpeakers, type LabelTest, roleTest, withHeadingLabels, withoutDoubtfulLabels } from "../text/speakers.ts";

const FRONT_MATTER = /^---\n(?:[\w -]{1,40}:.*\n){1,50}---\n/;

/** The conversations in plain text or Markdown with speaker labels. */
export function labelledTextRecords(
  text: string,
  origin: FileOrigin,
  rules: RoleRules,
  format: string,
): PendingRecord[] {
  const { lines, isRole } = labelledLines(withoutFrontMatter(text), rules);
  const conversations = sectionsOf(lines, isRole).flatMap((section) => {
    const passages = passagesOf(section.lines, findSpeakers(section.lines, isRole));
    return passages.length > 0 ? [{ passages, section }] : [];
  });
  // Without a known role, only taking turns tells a transcript from notes.
  const hasRole = lines.some(({ label }) => label && isRole(label) && !SILENT_ROLES.has(label.key));
  const fewest = hasRole ? (origin.discovered && isSetup(lines, isRole) ? 3 : 1) : origin.discovered ? 4 : 2;
  if (!(hasRole && conversations.length > 1) && !conversations.some(({ passages }) => passages.length >= fewest)) {
    throw strayFile(
      'found no transcript: no JSON, no table with a speaker and text, and no lines such as "Client: ...".',
      /^\s*(?:Traceback|\w*(?:Error|Exception)\b)/.test(text) &&
        hasExtension(origin.path, "txt|md") &&
        lines.length < 50
        ? { cause: "error record" }
        : undefined,
    );
  }
  const isRuled = conversations.some(({ section }) => section.followsRule);
  const parted = conversations.length === 1 ? "" : `; conversations parted by ${isRuled ? "rules" : "headings"}`;
  return conversations.map(({ passages, section }, index) => ({
    line: passages[0].line.number,
    read: () => {
      const { turns, doubts } = turnsOf(passages, section.lines, rules);
      if (section.followsRule && !GREETS.test(passages[0].label.words)) {
        doubts.push(
          "a rule was all that marked the start. If the conversation above it goes on there, remove the rule.",
        );
      }
      return {
        ...conversationOfTurns(turns, format, `lines that open with a speaker's label${parted}`),
        doubts,
        fields: section.title ? { title: section.title } : {},
        ordinal: conversations.length > 1 ? String(index + 1) : undefined,
      };
    },
  }));
}

/** The messages of one conversation that a record holds as labelled text, or as a labelled string a message. */
export function dialogueMessages(
  dialogue: string | readonly string[],
  rules: RoleRules,
): Pick<RawConversation, "messages" | "doubts"> {
  if (typeof dialogue !== "string") {
    const messages = dialogue
      .filter((item) => item.trim())
      .map((item, index) => {
        const [first, ...rest] = splitLines(withLineFeeds(item.trim()));
        const { label } = readTextLine(first, 0);
        if (!label)
          throw invalidRecord(`message ${index + 1}: ${quotedText(item)} does not open with a speaker's label.`);
        return { role: label.name, content: [label.words, ...rest].join("\n") };
      });
    return { messages };
  }
  try {
    const { lines, isRole } = labelledLines(dialogueLines(dialogue), rules);
    const { turns, doubts } = turnsOf(passagesOf(lines, findSpeakers(lines, isRole)), lines, rules);
    return { messages: turns.map(({ role, content }) => ({ role, content })), doubts };
  } catch (error) {
    const { line, ...fault } = faultOf(error);
    throw new FaultError({ ...fault, cause: `${line ? `line ${line} of the dialogue: ` : ""}${fault.cause}` });
  }
}

function labelledLines(text: string, rules: RoleRules): { lines: readonly TextLine[]; isRole: LabelTest } {
  const isRole = roleTest([...rules.patient, ...rules.therapist]);
  const titled = withNamingTitles(withHeadingLabels(readTextLines(text), isRole), isRole);
  return { lines: withoutDoubtfulLabels(withRolesForNames(withoutLabelNumbers(titled), isRole), isRole), isRole };
}

function turnsOf(
  passages: readonly Passage[],
  lines: readonly TextLine[],
  rules: RoleRules,
): { turns: TextTurn[]; doubts: string[] } {
  const isPatient = patientTest(passages, rules);
  const spoken = withoutEndings(
    withoutQuotations(passages, isPatient, [...rules.patient, ...rules.therapist]),
    isPatient,
  );
  const narration = [
    ...lines.filter(({ isNarration }) => isNarration),
    ...spoken.flatMap(({ ending }) => ending ?? []),
  ];
  return {
    turns: [...spoken.map(turnOfPassage), ...narration.map(narratorTurn)],
    doubts: hiddenSpeakers(spoken, isPatient),
  };
}

function withoutFrontMatter(text: string): string {
  return text.replace(FRONT_MATTER, (block) => block.replace(/[^\n]/g, ""));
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
