import { withLineFeeds } from "../../io/text.ts";
import { MOST_PARTS, requireFew } from "../limits.ts";
import { isKnownRole, roleKey, SILENT_ROLES } from "../roles.ts";
import { SOUND_MARK } from "../speech.ts";

/** What a line of a text transcript may be. Whether a label names a speaker is decided later. */
export interface TextLine {
  text: string;
  number: number;
  label?: SpeakerLabel;
  /** Its rank is the number of its hash signs. It may be the label of `speaker`, or a title that makes `credit`. */
  heading?: { title: string; rank: number; speaker?: SpeakerLabel; credit?: { role: string; person: string } };
  /** Whether it only lays out the page: blank, a rule, a fence, a bare timestamp. */
  isLayout: boolean;
  /** Whether it is about the conversation and no part of it: a log line, a turn's number, a title block. */
  isNarration?: boolean;
}

export interface SpeakerLabel {
  name: string;
  key: string;
  /** The marks around the name and its letter case, which a file keeps the same for its speakers. */
  style: string;
  /** Whether replies write such things too: a list item, a line after an emoji, a name with no colon. */
  isDoubtful: boolean;
  /** Whether it comes with a time, as nobody's own words do. */
  isTimed: boolean;
  /** What is left of it without the name and the time, such as `[]`. */
  frame?: string;
  words: string;
}

/** Labels and headings are short, and looking no further keeps the time linear. */
const REACH = 160;
const TIME = String.raw`(?:\d{4}-\d\d-\d\d[ T,]*)?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z| ?[AP]M|[+-]\d\d:?\d\d)?`;
const STAMP = String.raw`(?:[[(]?${TIME}(?: ?(?:-+>?|–) ?${TIME})?[\])]? ?[-–|]?\s*)`;
const NAME = String.raw`\p{L}[\p{L}\p{M}\d.'’_-]*?(?: [\p{L}\d][\p{L}\p{M}\d.'’_-]*?){0,2}?`;
const ASIDE = String.raw`(?: ?\([^()]{1,40}\)| ?\[[^\]]{1,40}\])`;
const TURN = String.raw`(?:[Tt]urn|TURN|[Rr]ound|ROUND|[Ee]xchange) ?#?\d+(?:(?: of |/)\d+)?`;
const EMOJI = String.raw`(?:\p{Extended_Pictographic}[\p{Extended_Pictographic}\p{Emoji_Modifier}\u200d\ufe0f]* *)`;
const PREFIX = String.raw`(?:[[(]?${TURN}[\])]?[ :|–-]+)?${STAMP}?${EMOJI}?`;
const LABEL = new RegExp(
  String.raw`^(?<bullet>>|[-*+•] |#{1,6} )?\s*(?:\d{1,4}[.)] +)?${PREFIX}(?<bold>\*\*|__|\*|\[)?${PREFIX}` +
    String.raw`(?<name>${NAME})${ASIDE}?\]? *(?:[:：] ?(?:\k<bold>)|(?:\k<bold>)?${ASIDE}? *[:：])` +
    // The colon of a link or of a time of day ends no label.
    String.raw`(?!//|(?<=\d:)\d\d)`,
  "u",
);
/** A name on a line of its own, in bold or before a time. */
const BARE_LABEL = new RegExp(
  String.raw`^${EMOJI}?(?<bold>\*\*|__)?(?<name>${NAME})(?:\k<bold> +[[(]?${TIME}[\])]?|(?<=^[^*_]*[*_]{2}.*)\k<bold>)$`,
  "u",
);
/** `[doctor] good morning`, and a known role that a tab or a dash sets off, or that stands alone. */
const BRACKET_LABEL = new RegExp(String.raw`^${PREFIX}(?<bold>\[)(?<name>${NAME})${ASIDE}?\](?![(:]) ?${STAMP}?`, "u");
const SET_OFF_LABEL = new RegExp(String.raw`^${PREFIX}[<(]?(?<name>${NAME})[>)]?(?:\t| [-–—] |(?<=[>)]) |$)`, "u");
const HAS_TIME = new RegExp(TIME, "u");
/** What a heading may have around a speaker's name. */
const ORNAMENT = new RegExp(
  String.raw`${ASIDE}|${STAMP}|${EMOJI}|\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?|[*_|·•:,—–]| - |^\d+[.)] | said\b`,
  "gu",
);
const WHOLE_NAME = new RegExp(`^${NAME}$`, "u");
export const RULE_LINE = /^\s*(?:(?:[-=*_~#+•—–─━═] ?){3,}|\.{10,}|<hr ?\/?>)\s*$|^\f\s*$/;
const THOUGHT =
  /[([ ](?:(?:inner|internal|private) \w+|internal(?:ly)?|think(?:s|ing)|thoughts?|reasoning)[)\]*_ ]*[:：]/i;
const HEADING = /^(?:(#{1,6}) +([^ ](?:.*[^ #])?)[ #]*|[-=]{2,} *([^-= ](?:.*[^-= ])?) *[-=]{2,})$/;
/** A title such as `Session 2` needs no marks to be a heading. */
export const CONVERSATION_TITLE =
  /^\W{0,2}(?:conversation|session|transcript|dialog(?:ue)?|interview)(?: ?#?\d+(?:(?: of |\/)\d+)?\W{0,3}|[ _]id\W{1,4}\w\S*)$/i;
const PATIENT_TITLE = /^\W{0,2}(?:patient|client|participant|persona) ?#?\d+[*_\]]{0,2}$/i;
/** A heading that numbers a turn separates nothing. */
const TURN_TITLE = /^(?:turn|round|exchange|message) ?#?\d+/i;
const LAYOUT = new RegExp(String.raw`^(?:[-=*_ ]*|\x60{3}\w*|${STAMP})$`, "u");
const TURN_LINE = new RegExp(String.raw`^\W*${TURN}\W*$`, "u");
const TURN_START = new RegExp(`^${TURN}[ :|·—–-]+`, "u");
const PAGE_LINE = /^\W*page \d+(?: of \d+)?\W*$/i;
const LEVEL = "(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL)";
const LOG_LINE = new RegExp(
  String.raw`^(?:(?:DEBUG|INFO)[: ]|${LEVEL}:[\w.]+:|\[${LEVEL}\]|${STAMP}(?:[\w.]+ [-|] )?\[?${LEVEL}\b)`,
  "u",
);

export function readTextLines(text: string): TextLine[] {
  return splitLines(text).map((each, index, all) => {
    const line = readTextLine(each, index);
    if (line.isLayout) return line;
    const isCue = /^\d+\s*$/.test(each) && /^[\d:.,]+ --> /.test(all[index + 1] ?? "");
    const start = each.trim().slice(0, REACH);
    const numbersTurn =
      TURN_LINE.test(start) || (line.heading && TURN_TITLE.test(line.label?.name ?? line.heading.title));
    return isCue || numbersTurn || PAGE_LINE.test(start) || LOG_LINE.test(start) ? asNarration(line) : line;
  });
}

export function splitLines(text: string): string[] {
  // One line more than the limit is enough to know, and all of them may not fit in memory.
  const lines = text.split("\n", MOST_PARTS.lines + 1);
  requireFew(lines.length, "lines", "the text");
  return lines;
}

/** A dialogue that was kept on one line, with its line breaks escaped or lost, gets a line for each known role. */
export function dialogueLines(text: string): string {
  if (/[\r\n]/.test(text)) return withLineFeeds(text);
  if (text.includes("\\n")) return text.replace(/(?:\\r)?\\n/g, "\n");
  return text.replace(/ (?=(\p{Lu}\p{L}{1,20}):|\[(\p{L}{2,20})(?:_\w{1,20})?\])/gu, (space, plain, bracketed) =>
    isKnownRole(plain ?? bracketed) ? "\n" : space,
  );
}

export function asNarration({ text, number }: TextLine): TextLine {
  return { text, number, isLayout: false, isNarration: true };
}

export function withLabelName(line: TextLine, name: string): TextLine {
  return { ...line, label: line.label && { ...line.label, name, key: roleKey(name) } };
}

export function readTextLine(text: string, index: number): TextLine {
  const trimmed = text.trim();
  const line = {
    text,
    number: index + 1,
    isLayout: !trimmed || (trimmed.length <= REACH && (LAYOUT.test(trimmed) || RULE_LINE.test(trimmed))),
  };
  if (line.isLayout) return line;
  const heading = trimmed.length <= REACH ? headingOf(trimmed) : undefined;
  const role = heading?.title.replace(TURN_START, "") ?? "";
  if (heading && isKnownRole(role)) return { ...line, label: labelOf(role, "#".repeat(heading.rank || 1), "", "") };

  const start = trimmed.slice(0, REACH);
  const bare = start === trimmed && !heading ? BARE_LABEL.exec(start) : null;
  const usual = bare ?? (/[:：]/.test(start) ? LABEL.exec(start) : null);
  const match = usual ?? (heading ? null : unusualLabel(start));
  if (!match?.groups) return { ...line, heading };
  const { name, bullet = "", bold = "" } = match.groups;
  const label = labelOf(name, bullet, bold, text.trimStart().slice(match[0].length));
  label.isDoubtful ||= match !== usual || bare !== null || /\p{Extended_Pictographic}/u.test(match[0]);
  label.isTimed = HAS_TIME.test(match[0]);
  if (label.isTimed) label.frame = match[0].replace(/[\p{L}\d\s:.,'’_-]/gu, "") + (bare ? "\n" : "");
  const isThought = THOUGHT.test(match[0]) && (/[([]/.test(match[0]) || isKnownRole(name.split(/['’ ]/)[0]));
  return isThought ? withLabelName({ ...line, label }, "reasoning") : { ...line, heading, label };
}

function unusualLabel(start: string): RegExpExecArray | null {
  const bracketed = start.includes("]") ? BRACKET_LABEL.exec(start) : null;
  if (bracketed) return SOUND_MARK.test(bracketed.groups?.name ?? "") ? null : bracketed;
  const setOff = start.length < 40 || /[\t>)]| [-–—] /.test(start) ? SET_OFF_LABEL.exec(start) : null;
  const name = setOff?.groups?.name ?? "";
  return name.length > 2 && isKnownRole(name) && !SILENT_ROLES.has(roleKey(name)) && !name.endsWith(".")
    ? setOff
    : null;
}

function headingOf(text: string): TextLine["heading"] {
  const [, hashes = "", marked, ruled] = HEADING.exec(text) ?? [];
  const title = marked ?? ruled ?? (CONVERSATION_TITLE.test(text) || PATIENT_TITLE.test(text) ? text : undefined);
  if (title === undefined) return undefined;
  const name = THOUGHT.test(`${title}:`) ? "reasoning" : title.replace(ORNAMENT, " ").trim();
  const speaker =
    WHOLE_NAME.test(name) && (marked ?? ruled)
      ? { ...labelOf(name, hashes || "#", "", ""), isTimed: HAS_TIME.test(title) }
      : undefined;
  return { title: title.replace(/^[*_]+|[*_:]+$/g, ""), rank: hashes.length, speaker };
}

function labelOf(name: string, bullet: string, bold: string, words: string): SpeakerLabel {
  const style = `${bullet.trim()}${bold}${name[0] === name[0].toLowerCase() ? "a" : "A"}`;
  return { name, key: roleKey(name), style, isDoubtful: /^[-*+•]/.test(bullet), isTimed: false, words };
}
