import { jsonIn } from "../../io/json.ts";
import { decodeText, lineAt, NOT_UNICODE, undecodedLine } from "../../io/text.ts";
import { invalidRecord } from "../faults.ts";

/** A string, to be stepped over, or what Python writes for a number that JSON cannot hold. */
const PYTHON_NUMBER = /\\.|"|-?\b(?:NaN|Infinity)\b/g;

/** `firstLine` is the line of the file on which `text` begins. */
export function parseLenientJson(text: string, firstLine = 1): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const mended = withoutPythonNumbers(text);
    if (mended !== text) return parseLenientJson(mended, firstLine);
    const { message } = error as SyntaxError;
    const cause = message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, "").replace(/\p{Cc}/gu, " ");
    throw invalidRecord(`this is not valid JSON (${cause}).`, firstLine - 1 + lineAt(text, errorOffset(text, message)));
  }
}

export function parseJsonDocument(data: Uint8Array): { text: string; value: unknown } {
  const text = decodeText(data);
  const value = parseLenientJson(text);
  const line = undecodedLine(text, data);
  if (line) throw invalidRecord(NOT_UNICODE, line);
  return { text, value };
}

/** Undefined for what is not JSON. */
export function lenientJsonIn(text: string): unknown {
  return jsonIn(text) ?? jsonIn(withoutPythonNumbers(text));
}

/** The line on which each item of a top-level array begins. */
export function itemLines(text: string): number[] {
  const lines: number[] = [];
  let [line, depth, inString, expectsItem] = [1, 0, false, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else inString = character !== '"';
    } else if (character === "\n") line++;
    else if (character > " ") {
      if (expectsItem) lines.push(line);
      inString = character === '"';
      if (character === "{" || character === "[") depth++;
      if (character === "}" || character === "]") depth--;
      expectsItem = depth === 1 && (character === "[" || character === ",");
    }
  }
  return lines;
}

function withoutPythonNumbers(text: string): string {
  if (!text.includes("NaN") && !text.includes("Infinity")) return text;
  let inString = false;
  return text.replace(PYTHON_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token[0] === "\\" ? token : "null";
  });
}

/** V8 gives a position for some errors, and for others ten characters on either side. */
function errorOffset(text: string, message: string): number {
  const position = / at position (\d+)/.exec(message);
  if (position) return Number(position[1]);
  const [, dots, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  if (excerpt === undefined) return text.trimEnd().length;
  return dots ? text.indexOf(excerpt) + 10 : 0;
}

/** A table keeps a list as JSON or, from pandas, as Python prints it. Any other value is left as it is. */
export function listInCell(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*\[\s*[{[("']/.test(value)) return value;
  return lenientJsonIn(value) ?? jsonIn(pythonAsJson(value)) ?? value;
}

const PYTHON_TOKEN =
  /\s*(?:'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|,\s+dtype=\w+|array\(|[\w.+-]+|[[\]{}():,])/sy;
const PYTHON_ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5})|(.))/gs;
const PYTHON_WORDS = new Map([
  ["None", "null"],
  ["nan", "null"],
  ["True", "true"],
  ["False", "false"],
]);

/** Rewrites Python's literals token by token. What is not one comes out as text that is not JSON either. */
function pythonAsJson(text: string): string {
  const unescaped = (whole: string, x?: string, u?: string, long?: string, letter = ""): string =>
    letter
      ? ({ n: "\n", r: "\r", t: "\t" }[letter] ?? (/['"\\]/.test(letter) ? letter : whole))
      : String.fromCodePoint(Number.parseInt(x ?? u ?? long ?? "", 16));
  const tokens: string[] = [];
  /** What each open parenthesis becomes when it closes: a tuple is a list, and NumPy's `array(` only wraps one. */
  const closers: string[] = [];
  const trimmed = text.trim();
  PYTHON_TOKEN.lastIndex = 0;
  while (PYTHON_TOKEN.lastIndex < trimmed.length) {
    const match = PYTHON_TOKEN.exec(trimmed);
    if (!match) return "";
    const [word, quoted] = [match[0].trim(), match[1] ?? match[2]];
    let token =
      quoted === undefined
        ? (PYTHON_WORDS.get(word) ?? word)
        : JSON.stringify(quoted.replace(PYTHON_ESCAPE, unescaped));
    if (word === "(" || word === "array(") closers.push(word === "(" ? "]" : "");
    if (word === ")") token = closers.pop() ?? word;
    if (word === "(") token = "[";
    if (!token || word === "array(" || /^,./s.test(word)) continue;
    // NumPy prints no commas between the items of an array.
    if (/^[^,:\]}]/.test(token) && /^[^,:[{]/.test(tokens.at(-1) ?? ",")) tokens.push(",");
    tokens.push(token);
  }
  return tokens.join("");
}
