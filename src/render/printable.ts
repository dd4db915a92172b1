/** Shows control characters as escapes, so that users' text cannot move the cursor, recolour or reorder a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Users' text for one cell or one line. */
export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " "));
}
