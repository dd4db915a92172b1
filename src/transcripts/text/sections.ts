import { PATIENT_NAMES, SILENT_ROLES } from "../roles.ts";
import { asNarration, CONVERSATION_TITLE, RULE_LINE, type SpeakerLabel, type TextLine } from "./lines.ts";
import { findSpeakers, isCaption, type LabelTest } from "./speakers.ts";

interface TextSection {
  title?: string;
  /** Only a rule parts it from the one before. */
  followsRule?: boolean;
  lines: TextLine[];
}

/** Cuts a file at the headings that begin a conversation. Those below a title such as `Session 2` are its parts. */
export function sectionsOf(lines: readonly TextLine[], isRole: LabelTest): TextSection[] {
  const breaks = breaksIn(lines, findSpeakers(lines, isRole));
  const sections: TextSection[] = [{ lines: [] }];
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
  const isTitled =
    sections.some(({ title }) => title && isTitle(title)) ||
    sections.filter(({ lines }) => lines.some((line) => line.label && !isCaption(line) && !line.heading)).length > 1;
  return isTitled ? sections : sections.flatMap((section) => partedByRules(section, isRole));
}

/**
 * In a file without titles, a rule above a speaker begins a conversation. It does not where rules part every turn or
 * exchange, nor between a question and its answer. One kind of rule may part the exchanges and another the conversations.
 */
function partedByRules(section: TextSection, isRole: LabelTest): TextSection[] {
  const isSpeaker = findSpeakers(section.lines, isRole);
  const isRule = ({ text }: TextLine): boolean => RULE_LINE.test(text);
  const kinds = [...new Set(section.lines.filter(isRule).map(({ text }) => text.trim()[0]))];
  const ofOneKind = kinds.map((kind) => (line: TextLine) => isRule(line) && line.text.trim()[0] === kind);
  for (const test of [isRule, ...(kinds.length > 1 ? ofOneKind : [])]) {
    const parts = partedAt(section, test, isSpeaker);
    if (parts) return parts;
  }
  return [section];
}

function partedAt(
  { title, lines }: TextSection,
  isRule: (line: TextLine) => boolean,
  isSpeaker: LabelTest,
): TextSection[] | undefined {
  const parts = [{ lines: [] as TextLine[], turns: 0 }];
  let [opener, speaker, lastWords, hasRule] = ["", "", "", false];
  for (const line of lines) {
    const { label } = line;
    let part = parts[parts.length - 1];
    if (label && isSpeaker(label)) {
      opener ||= SILENT_ROLES.has(label.key) ? "" : label.key;
      // A conversation may end on a question, but then the next opens as the first did.
      const isAnswer =
        label.key !== speaker && lastWords.trimEnd().endsWith("?") && !(label.key === opener && part.turns > 2);
      if (hasRule && part.turns > 1 && !isAnswer) {
        part = { lines: part.lines.splice(part.lines.findLastIndex(isRule)), turns: 0 };
        parts.push(part);
      }
      if (!SILENT_ROLES.has(label.key) && (label.key !== speaker || part.turns === 0)) part.turns++;
      [speaker, lastWords, hasRule] = [label.key, label.words, false];
    } else if (isRule(line)) hasRule = true;
    else if (!line.isLayout && !line.isNarration && !(hasRule && label)) [lastWords, hasRule] = [line.text, false];
    part.lines.push(line);
  }
  const long = parts.filter(({ turns }) => turns > 2).length;
  const rules = lines.filter(isRule).length;
  const areConversations =
    parts.length > 1 && long * 2 > parts.length && parts.every(({ turns }) => turns > 1) && rules <= 2 * parts.length;
  return areConversations
    ? parts.map((part, index) => ({ title, lines: part.lines, followsRule: index > 0 }))
    : undefined;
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
