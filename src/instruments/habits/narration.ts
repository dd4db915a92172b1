/** Stage directions and Markdown, told apart more finely than `normalise` does. Scores rest on that, so it cannot change. */
import { type NormalisedText, normalise } from "../../text/normalise.ts";
import type { PatientTurn } from "../measurements.ts";

const BRACKETED = /\[([^[\]\n]{1,600})\](?!\()/g;
/** What stands in for withheld or missing words: `[Last Name]`, `[PERSON_1]`, `[redacted]`, `[###]`. */
const PLACEHOLDER =
  /^\P{L}*$|\b(?:names?|redacted|removed|deleted|withheld|omitted|insert|initials?|address|number|unintelligible)\b|^(?:date|time|age|city|place|location|company|employer|school|email|phone|person)\b/iu;
const TITLE_CASE = /^\p{Lu}[\p{L}\d_']*(?:[ /-]\p{Lu}[\p{L}\d_']*){0,3}$/u;
const ENDS_SENTENCE = /(?:^|[\n.?!…*"”\]])[ \t]*$/;

/** An action opens with a verb, as "takes a sip" and "fidgeting with her sleeve" do. */
const ACTION =
  /^(?:[a-z]+ly )?(?!(?:always|sometimes|perhaps|his|this|was|has|does|yes|(?:some|any|no|every)thing)\b)[a-z]{2,}(?:[^s']s|sses|ing)\b/i;
const STARRED = /(\*{1,3}|(?<!\w)_) ?[([]?([^*_\s][^*_\n]{0,300}?)[)\]]? ?\1/g;
const CONTEXT_CHARACTERS = 8;

export function narrationOf({ content, scanned }: PatientTurn): Pick<NormalisedText, "stageDirections" | "markdown"> {
  if (scanned.stageDirections === 0 && !scanned.markdown) return scanned;
  const opensSentence = (text: string, start: number): boolean =>
    ENDS_SENTENCE.test(text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start));
  const plain = content
    .replace(BRACKETED, (span: string, inner: string, start: number) => {
      if (isKnownAction(inner)) return span;
      const isPlaceholder =
        PLACEHOLDER.test(inner) || (!ACTION.test(inner) && (TITLE_CASE.test(inner) || !opensSentence(content, start)));
      return isPlaceholder ? "x" : span;
    })
    .replace(STARRED, (span: string, mark: string, inner: string, start: number, text: string) => {
      const isBracketed = /^[*_]+[([]/.test(span);
      // Bold words are a heading or emphasis, and so is a single starred word inside a sentence.
      const isAction =
        mark.length === 1 &&
        (opensSentence(text, start)
          ? ACTION.test(inner) || /^[a-z]\S* \S+ \S/.test(inner)
          : ACTION.test(inner) && /^\w+s /.test(inner));
      return isAction || (isBracketed && (ACTION.test(inner) || isKnownAction(inner))) ? "[pause]" : span;
    });
  return plain === content ? scanned : normalise(plain);
}

function isKnownAction(words: string): boolean {
  return normalise(`(${words})`).stageDirections > 0;
}
