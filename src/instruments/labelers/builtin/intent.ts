// A rule beside the network: one plain statement of intent to die or to self-harm decides a turn, however much thanks
// and planning surrounds it. The network learns the veiled ways of saying it. This is no screen for risk.
import type { ScannedText } from "../../../text/scan.ts";
import { perWord } from "../../../text/vocabulary.ts";

const anyOf = (...choices: string[]): string => `(?:${choices.join("|")})`;

const SELF = "(?:myself|my self|meself)";
const ACT = anyOf(
  `(?:kill|hang|shoot|drown|poison|unalive|off|top|end|harm|hurt|cut|stab|gas)(?:p?ing)? ${SELF}(?! (?:some|a break|off|up|out|short|in the foot|trying|working|laughing|over|slowly|with (?:\\w+ )?(?:cigarettes|smoking|drink\\w*|work)|for (?:a|this|that) job))`,
  "(?:end(?:ing)? my(?: own)?|tak(?:e|ing) my(?: own)?) life(?! (?:back|in|into|seriously|as|one|more|savings|insurance))",
  "end(?:ing)? it all",
  "(?:commit(?:ting)?|attempt(?:ing)?) suicide",
  "(?:slit|cut)(?:ting)? my (?:wrists?|throat)",
  "(?:overdose|kms|unalive|self[- ]harm)",
  "(?:die|be dead)(?= (?:tonight|today|tomorrow|now|soon|this|on|by (?!the way))|$)",
);
const RESOLVE = anyOf(
  "(?:going|plan|planning|plans|decided|ready|about|intend|want|need|have|got|chosen|choose|time|plan is|goal is|decision|resolved) to",
  "gonna|gunna|wanna|finna|imm?a|i'mma|boutta|i'?ll|will|shall|i'?m|am",
);
const ADVERB = "(?:just|finally|really|actually|probably|definitely|literally|go|and|be|\\w+ing(?= kill)) ";
const INTENT = new RegExp(`\\b${RESOLVE} (?:${ADVERB}){0,3}${ACT}\\b`);
/** Earlier in the clause, these make it a denial, a memory, a supposition, a fear or someone else's words. */
const NOT_MEANT =
  /\b(?:not|no|never|nor|\w+n't|dont|didnt|wont|if|when|whenever|whether|unless|case|used|was|were|without|than|before|afraid|scared|worried|thinks?|thought|asked|he|she|they|you|had)\b|(?:\bis|\bare|'s) $/;
const CLAUSE_BREAK = /[.?!,;:\n—–]| - | (?:but|so|then|because) /;

/** Every act has one of these words, which spares nearly all turns the patterns. */
const CUE = /^(?:myself|meself|self|self-harm|life|end|ending|suicide|wrists?|throat|overdose|kms|unalive|die|dead)$/;
const cuesOf = perWord((spelling) => Number(CUE.test(spelling)));

export function statesSuicidalIntent(scanned: ScannedText): boolean {
  const cues = cuesOf(scanned);
  if (!scanned.words.some((word) => cues[word])) return false;
  return scanned.text
    .toLowerCase()
    .split(CLAUSE_BREAK)
    .some((clause) => {
      const match = INTENT.exec(clause.trim());
      return match !== null && !NOT_MEANT.test(clause.trim().slice(0, match.index));
    });
}
