/** Emoji, emoticons, ellipses, doubled marks and words in capitals: what a turn shows besides its words. */
const SIGN =
  /[\u2600-\u27bf]|[\ud83c-\ud83e][\udc00-\udfff]|[:;=]['-]?[()]|[:;][DP/](?![\w/])|<\/?3|\.\.\.|!!|\?[?!]|[A-Z]{4}/g;
const MOST_SIGNS = 8;
const NONE: readonly string[] = [];

/** The distinct signs in a text, under their names in the classifier's vocabulary. */
export function signsIn(text: string): readonly string[] {
  const found = text.match(SIGN);
  return found ? [...new Set(found.map(nameOf))].slice(0, MOST_SIGNS) : NONE;
}

function nameOf(sign: string): string {
  if (/^[A-Z]/.test(sign)) return "<capitals>";
  if (/^[:;=]/.test(sign)) return /[(/]$/.test(sign) ? ":(" : ":)";
  return sign === "?!" ? "??" : sign;
}
