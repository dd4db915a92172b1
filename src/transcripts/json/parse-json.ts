import { jsonIn } from "../../io/json.ts";
import { lineAt } from "../../io/text.ts";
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
