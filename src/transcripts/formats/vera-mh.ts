import { basename } from "node:path";
import type { Dialect, RawConversation } from "../batch.ts";
import type { Fields } from "../fields.ts";
import { readTextLine, splitLines } from "../text/lines.ts";
import { conversationOfTurns, passagesOf, turnOfPassage } from "../text/passages.ts";

const VERA_LABEL = /^(?:user|chatbot|agent|provider):/;

/** VERA-MH names a transcript `<id>_<persona>_<model>_run<N>.txt`, with `_s<N>_<kind>` for one of several sessions. */
function veraPersona(path: string): string | undefined {
  return /^[0-9a-f]{6}_([^_]+)_.+_run\d+(?:_s\d+(?:_.+)?)?\.txt(\.gz)?$/.exec(basename(path))?.[1];
}

export function veraMhDialect(_fields: Fields, path: string): Dialect | undefined {
  const persona = veraPersona(path);
  return persona
    ? {
        format: "VERA-MH",
        why: "its name is id_persona_model_runN.txt",
        patient: ["user"],
        profile: persona,
        fields: { persona },
      }
    : undefined;
}

/** Its labels are fixed, so nothing in a chatbot's Markdown can be mistaken for a label or a heading. */
export function veraMhConversation(text: string, path: string): RawConversation | undefined {
  if (!veraPersona(path) || !VERA_LABEL.test(text)) return undefined;
  const lines = splitLines(text).map((line, index) =>
    VERA_LABEL.test(line) ? readTextLine(line, index) : { text: line, number: index + 1, isLayout: !line.trim() },
  );
  return conversationOfTurns(
    passagesOf(lines, () => true).map(turnOfPassage),
    "VERA-MH",
    "lines that open with its fixed labels",
  );
}
