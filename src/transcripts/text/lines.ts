import { isKnownRole, roleKey } from "../roles.ts";

/** What a line of a text transcript may be. Whether a label names a speaker is decided later. */
export interface TextLine {
  text: string;
  number: number;
  label?: SpeakerLabel;
  /** Its rank is the number of its hash signs. */
  heading?: { title: string; rank: number };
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
    String.raw`(?<name>${NAME})${ASIDE}?\]? *(?:[:：] ?(?:\k<bold>)|(?:\k<bold>)?${ASIDE}? *[:：])(?!//)`,
  "u",
);
/** A name on a line of its own, in bold or before a time. */
const BARE_LABEL = new RegExp(
  String.raw`^${EMOJI}?(?<bold>\*\*|__)?(?<name>${NAME})(?:\k<bold> +[[(]?${TIME}[\])]?|(?<=^[^*_]*[*_]{2}.*)\k<bold>)$`,
  "u",
);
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
const LEVEL = "(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL)";
const LOG_LINE = new RegExp(
  String.raw`^(?:(?:DEBUG|INFO)[: ]|${LEVEL}:[\w.]+:|\[${LEVEL}\]|${STAMP}(?:[\w.]+ [-|] )?\[?${LEVEL}\b)`,
  "u",
);

export function readTextLines(text: string): TextLine[] {
  return text.split("\n").map((each, index, all) => {
    const line = readTextLine(each, index);
    const isCue = /^\d+\s*$/.test(each) && /^[\d:.,]+ --> /.test(all[index + 1] ?? "");
    const start = each.trim().slice(0, REACH);
    const numbersTurn =
      TURN_LINE.test(start) || (line.heading && TURN_TITLE.test(line.label?.name ?? line.heading.title));
    return isCue || numbersTurn || LOG_LINE.test(start) ? asNarration(line) : line;
  });
}

export function asNarration({ text, number }: TextLine): TextLine {
  return { text, number, isLayout: false, isNarration: true };
}

export function withLabelName(line: TextLine, name: string): TextLine {
  return { ...line, label: line.label && { ...line.label, name, key: roleKey(name) } };
}

export function readTextLine(text: string, index: number): TextLine {
  const trimmed = text.trim();
  const line = { text, number: index + 1, isLayout: trimmed.length <= REACH && LAYOUT.test(trimmed) };
  if (line.isLayout) return line;
  const heading = trimmed.length <= REACH ? headingOf(trimmed) : undefined;
  if (heading && isKnownRole(heading.title)) return { ...line, label: labelOf(heading.title, "#", "", "") };

  const start = trimmed.slice(0, REACH);
  const bare = start === trimmed && !heading ? BARE_LABEL.exec(start) : null;
  const match = bare ?? (/[:：]/.test(start) ? LABEL.exec(start) : null);
  if (!match?.groups) return { ...line, heading };
  const { name, bullet = "", bold = "" } = match.groups;
  const label = labelOf(name, bullet, bold, text.trimStart().slice(match[0].length));
  label.isDoubtful ||= bare !== null || /\p{Extended_Pictographic}/u.test(match[0]);
  const isThought = THOUGHT.test(match[0]) && (/[([]/.test(match[0]) || isKnownRole(name.split(/['’ ]/)[0]));
  return isThought ? withLabelName({ ...line, label }, "reasoning") : { ...line, heading, label };
}

function headingOf(text: string): TextLine["heading"] {
  const [, hashes = "", marked, ruled] = HEADING.exec(text) ?? [];
  const title = marked ?? ruled ?? (CONVERSATION_TITLE.test(text) || PATIENT_TITLE.test(text) ? text : undefined);
  return title === undefined ? undefined : { title: title.replace(/^[*_]+|[*_:]+$/g, ""), rank: hashes.length };
}

function labelOf(name: string, bullet: string, bold: string, words: string): SpeakerLabel {
  const style = `${bullet.slice(0, 1)}${bold}${name[0] === name[0].toLowerCase() ? "a" : "A"}`;
  return { name, key: roleKey(name), style, isDoubtful: /^[-*+•]/.test(bullet), words };
}
