// What builtin-2 reads besides a turn's words. Training reads its texts through the same two functions.
import { type ScannedText, scan } from "../../../text/scan.ts";

/** Emoji, emoticons, ellipses, doubled marks and words in capitals. */
const SIGN =
  /[\u2600-\u27bf]|\ud83c[\udf00-\udffa]|[\ud83d\ud83e][\udc00-\udfff]|[:;=]['-]?[()]|[:;][DP/](?![\w/])|<\/?3(?!\d)|\.\.\.|!!|\?[?!]|[A-Z]{4}/g;
export const MOST_SIGNS = 8;
const PROMPT_CHARACTERS = 80;

/** The distinct signs in a text, under their names in the classifier's vocabulary. */
export function signsIn(text: string): string[] {
  const found = text.match(SIGN);
  return found ? [...new Set(found.map(nameOf))].slice(0, MOST_SIGNS) : [];
}

function nameOf(sign: string): string {
  if (/^[A-Z]/.test(sign)) return "<capitals>";
  if (/^[:;=]/.test(sign)) return /[(/]$/.test(sign) ? ":(" : ":)";
  return sign === "?!" ? "??" : sign;
}

/** The last dozen words or so of the therapist's message, which is where the question usually is. */
export function promptEnding(prompt: string): ScannedText {
  const cut = prompt.length - PROMPT_CHARACTERS;
  return scan(cut <= 0 ? prompt : prompt.slice(Math.max(cut, prompt.indexOf(" ", cut))));
}
