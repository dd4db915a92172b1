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
