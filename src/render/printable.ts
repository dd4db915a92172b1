/** Users' text must stay text in a terminal, a CI log and a table. */

const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/**
 * The first character of what a CI runner obeys when it finds it in a log: GitHub's `::error::` at the start of a
 * line, even after spaces, and `##[error]` or Azure's `##vso[` anywhere in one.
 */
const CI_COMMAND = /:(?=:)(?<=^[^\S\n]*:)|#(?=#(?:vso)?\[)/gm;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * Shows control characters as escapes, so that users' text cannot move the cursor, recolour or reorder a terminal, or
 * give a CI runner a command. Line breaks are kept. The escapes are JSON's, so JSON keeps its meaning.
 */
export function printable(text: string): string {
  return text.replace(CONTROL, (found) => (found === "\n" ? found : escaped(found))).replace(CI_COMMAND, escaped);
}

/** The same with line breaks shown as escapes too, for a name or for a message that may hold one. */
export function printableLine(text: string): string {
  return printable(text).replaceAll("\n", escaped("\n"));
}

/** Users' prose for one cell or one line. */
export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " "));
}
