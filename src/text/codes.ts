let codes = new Uint16Array(0);
let bytes = Buffer.alloc(0);

/** A text's code units and then a 0, in an array that the next call reuses. It is read faster than the string is. */
export function codesOf(text: string): Uint16Array {
  if (codes.length <= text.length) {
    codes = new Uint16Array(2 * text.length + 1);
    bytes = Buffer.from(codes.buffer);
  }
  bytes.write(text, "utf16le");
  codes[text.length] = 0;
  return codes;
}

/** The text with each code unit replaced by its entry in `table`. Undefined if one's entry is 0. */
export function translated(text: string, table: Uint16Array): string | undefined {
  const units = codesOf(text);
  const { length } = text;
  for (let index = 0; index < length; index++) {
    const unit = table[units[index]];
    if (unit === 0) return undefined;
    units[index] = unit;
  }
  return bytes.toString("utf16le", 0, 2 * length);
}

/** Capitals as small letters, and every character past ASCII as one of two: a space that is not ASCII's, or any other. */
const FOLDED = new Uint16Array(0x10000).fill(0x80);
for (let code = 1; code < 128; code++) FOLDED[code] = code >= 65 && code <= 90 ? code + 32 : code;
for (const space of "\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff") FOLDED[space.charCodeAt(0)] = 0xa0;
FOLDED.fill(0xa0, 0x2000, 0x200b);

/**
 * For patterns in lower-case ASCII, which then need no `i` flag and meet only one-byte text. A long pattern takes V8
 * some 60 ms to compile with that flag for both widths of text.
 */
export function folded(text: string): string {
  return translated(text, FOLDED) as string;
}
