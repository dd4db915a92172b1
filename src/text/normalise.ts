import { translated } from "./codes.ts";

export interface NormalisedText {
  text: string;
  /** How many stage directions were removed. */
  stageDirections: number;
  /** Whether there were Markdown marks: emphasis, a heading, a list or a link. */
  markdown: boolean;
}

const UNUSUAL_CHARACTER = /[^\n -_a-~]/;
/** The plain form of each character that most messages keep to, which needs no look at its neighbours; otherwise 0. */
const USUAL_FORMS = new Uint16Array(0x10000);
for (let code = 32; code < 127; code++) USUAL_FORMS[code] = code;
for (const [written, plain] of ["\n\n", "`\0", "’'", "‘'", '“"', '”"', "‑-", "——", "––", "……"]) {
  USUAL_FORMS[written.charCodeAt(0)] = plain.charCodeAt(0);
}
const APOSTROPHE = /[’‘‛ʼ′´＇]|`(?<=[a-z]`)(?=[a-z])/gi;
const TYPOGRAPHY = /[“”„‐\v\f\x85\u2028\u2029\xad\u200b-\u200f\u2060\ufeff]|\r\n?/g;
const PLAIN_FORM: Record<string, string> = {
  "“": '"',
  "”": '"',
  "„": '"',
  "‐": "-",
  "\r": "\n",
  "\r\n": "\n",
  "\v": "\n",
  "\f": "\n",
  "\x85": "\n",
  "\u2028": "\n",
  "\u2029": "\n",
};

const INLINE_MARK = /[*_`~[(]/;
const LINK = /\[([^[\]\n]{1,200})\]\(\w+:[^()\s]{1,500}\)/g;
const EMPHASIS = /(\*{1,3}|__|~~|`)[^*_~`\s][^*_~`\n]{0,200}\1/;
const INLINE_MARKS = /[*`]+|~~|(?<![a-z\d])_+|(?<!_)_+(?![a-z\d_])/gi;
const LINE_MARK = /^[ \t]{0,8}(?:#{1,6}|[-*+•>]|\d{1,2}[.)])[ \t]+(?=\S)/gm;

/** Removes what depends on typography or is not speech, so that `don’t… *sighs*` and `don't...` measure alike. */
export function normalise(content: string): NormalisedText {
  const plain = unifyTypography(content).trim();
  // One "34. " or "- " at the very start is an answer or a dash; a list needs a second line.
  let text = plain.includes("\n") && mayHaveLineMarks(plain) ? plain.replace(LINE_MARK, "") : plain;
  let markdown = text.length < plain.length;
  if (!INLINE_MARK.test(text)) return { text, stageDirections: 0, markdown };

  const unlinked = text.replace(LINK, "$1");
  const { speech, removed } = removeStageDirections(unlinked);
  markdown ||= unlinked.length < text.length || EMPHASIS.test(speech);
  text = speech.replace(INLINE_MARKS, "").trim();
  return { text, stageDirections: removed, markdown };
}

/** Spares most messages the pattern, which is tried at every character. */
function mayHaveLineMarks(text: string): boolean {
  let start = 0;
  do {
    if (" \t#-*+•>0123456789".includes(text[start])) return true;
    start = text.indexOf("\n", start) + 1;
  } while (start > 0);
  return false;
}

function unifyTypography(text: string): string {
  if (!UNUSUAL_CHARACTER.test(text)) return text;
  const usual = translated(text, USUAL_FORMS);
  if (usual !== undefined) return usual.replaceAll("…", "...");
  // Apostrophes go first: NFKC would turn ´ into a space and an accent.
  return text
    .replace(APOSTROPHE, "'")
    .normalize("NFKC")
    .replace(TYPOGRAPHY, (character) => PLAIN_FORM[character] ?? "");
}

const ACTION =
  "sigh|pause|laugh|chuckle|giggle|sniff|sniffle|sob|shrug|nod|smile|grin|frown|hesitate|whisper|mumble|mutter|" +
  "exhale|inhale|fidget|cough|groan|scoff|gulp|swallow|wince|yawn|hug";
const LEAD_IN = "(?:(?:a|an|another|takes|after|long|short|brief|deep|heavy|small|shaky|nervous|quiet|soft|awkward) )";
const ONLY_ACTION = `(?:(?:${ACTION})(?:s|e?d)?|sighing|laughing|laughter|crying|sobbing|silence|breath|beat|inaudible|crosstalk|softly|quietly)\\.*$`;
const OPENS_WITH_ACTION = `(?:(?:${ACTION})s\\b|cries\\b|voice \\w+(?:s|ing)\\b|(?:looks|looking|glances|stares) (?:down|away|up|at|off|out)\\b|(?:wipes|rubs|clears|shakes|shifts|rolls|crosses|leans|trails) )`;
const DESCRIBES_ACTION = new RegExp(`^${LEAD_IN}{0,4}(?:${ONLY_ACTION}|${OPENS_WITH_ACTION})`, "i");

const ENCLOSED =
  /\[[^[\]\n]{1,600}\]|\([^()\n]{1,200}\)|(\*{1,3})[^*\s][^*\n]{0,1000}\1|(?<!\w)_[^_\s][^_\n]{0,600}_(?!\w)/g;
const AFTER_SENTENCE = /(?:^|[\n.?!*"])[ \t]*$/;
const BEFORE_SENTENCE = /^(?:[ \t]*(?:$|\n)|[ \t]+[\p{Lu}"*.])/u;
/** "I need to *pause*": after these, an action is the sentence's own verb or noun. */
const NEEDS_A_WORD = /\b(?:to|a|the|my|can|can't|not|even) $/i;
const CONTEXT_CHARACTERS = 8;

/** Takes out `[laughs]`, `(pause)` and `*sighs*`. Asides in brackets and `*really*` inside a sentence are speech. */
function removeStageDirections(text: string): { speech: string; removed: number } {
  let removed = 0;
  const marked = text.replace(ENCLOSED, (span: string, stars: string | undefined, start: number) => {
    const markLength = stars?.length ?? 1;
    const inner = span.slice(markLength, -markLength).trim();
    const before = text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start);
    const after = text.slice(start + span.length, start + span.length + CONTEXT_CHARACTERS);
    const mayBeEmphasis = span[0] === "*" || span[0] === "_";
    const isDirection =
      span[0] === "[" ||
      (DESCRIBES_ACTION.test(inner) && !(mayBeEmphasis && NEEDS_A_WORD.test(before) && /^\w*[^s]$/.test(inner))) ||
      (mayBeEmphasis && markLength === 1 && AFTER_SENTENCE.test(before) && BEFORE_SENTENCE.test(after));
    if (!isDirection) return span;
    removed++;
    return " ";
  });
  return { speech: removed ? marked.replace(/ {2,}/g, " ") : text, removed };
}
