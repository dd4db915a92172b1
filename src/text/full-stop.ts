/** Whether a full stop ends a sentence. After an initial or an abbreviation, the answer is wink-nlp's. */
import { createRequire } from "node:module";
import type { WinkMethods } from "wink-nlp";

/** A name follows these, so they end no sentence. */
const TITLES = "mr mrs ms dr prof sgt capt rep gov".split(" ");
/** These end one if a likely first word follows. */
const SHORT_FORMS = (
  "jr sr st vs apt ave rd inc ltd co oz lb ft tsp tbsp jan feb mar apr jun jul aug sep sept oct nov dec " +
  "mon tue wed thu fri"
).split(" ");
/** "No." and "I." are left out: in conversation they end a sentence far more often than not. */
export const ABBREVIATIONS = new Set([...TITLES, ...SHORT_FORMS, "etc", "eg", "ie", "approx"]);
const LONGEST_ABBREVIATION = 6;

const DOMAIN_ENDING = /^(?:com|org|net|gov|edu|io)\b/;
const NEXT_WORD = /^ +([\p{L}\p{N}]{1,20})/u;
const LAST_TOKEN = /[\p{L}.]{1,12}$/u;

/** For the full stop at `index`. `before` is the word that it touches, if any. */
export function endsSentence(text: string, index: number, before: string): boolean {
  const next = text.charAt(index + 1);
  if (next === "." || text[index - 1] === ".") return false;
  if (before === "" || next === "" || next === "\n") return true;
  const mayAbbreviate =
    before.length === 1 ? before !== "i" : before.length <= LONGEST_ABBREVIATION && ABBREVIATIONS.has(before);
  if (next !== " ") {
    if (isDigit(next)) return !isDigit(text[index - 1]);
    return !mayAbbreviate && before !== "www" && !DOMAIN_ENDING.test(text.slice(index + 1, index + 5));
  }
  if (!mayAbbreviate || isDigit(before)) return true;

  const left = LAST_TOKEN.exec(text.slice(Math.max(0, index - 12), index))?.[0];
  const right = NEXT_WORD.exec(text.slice(index + 1, index + 25));
  if (!left || !right) return true;
  return knownAnswer(left, right[1]) ?? askWink(`${left}.${right[0]}`);
}

function isDigit(character: string): boolean {
  return character >= "0" && character <= "9";
}

const NEVER_ENDS = new RegExp(`^(?:[a-z]|e\\.g|i\\.e|${TITLES.join("|")})$`);
const MAY_END = new RegExp(`^(?:[a-z]\\.[a-z]|${SHORT_FORMS.join("|")})$`);
/** The words that wink-nlp's model takes to start a sentence. */
const FIRST_WORDS = new Set(
  (
    "A About Above According Across Actually After Against Alas All Along Alongside Also Although Amid Among An " +
    "Analysts And Another Any Anyway Are Arent Around As At Atop BTW Because Before Behind Both Btw But By Can " +
    "Cannot Could Couldnt Couldve Despite Did Didnt Do Does Doesnt Dont During Each Either Even Every Except " +
    "First Fold For From Having He Hello Her Here Heve His How However Howll Howre I IAM IVE Iam If In Indeed " +
    "Instead Is Isnt It Itll Its Ive Just Last Later Let Like Many May Maybe Maynt Mayve Meanwhile Might Mightnt " +
    "Mightve More Moreover Most Must Mustnt Mustve My Near Neither Nevertheless New Next No Nobody Not Notve Now " +
    "Of Oh On Once One Only Or Other Our Outside Over Overall People Perhaps Rather Right Shall Shallnt She " +
    "Should Shouldnt Shouldve Since So Some Someone Sometimes Sorry Source Still Such Sure That Thatll Thatre " +
    "The Their Then There Thereare Therefore Therell These Thesere They Theyll Theyre Theyve This Those Thosere " +
    "Though Thus Till To Today Trading Two Under Unfortunately Unless Unlike Until We Well Weve What Whatever " +
    "Whatll Whatre Whatve When Whenever Where Whereas Whereby Wherein Wherere Whereve Wherever Whether Which " +
    "Whichever While Who Whom Whose Whove Why Whyre Will With Within Would Wouldnt Wouldve Wrote Yes Yet You " +
    "Youll Your Youre Youve btw"
  ).split(" "),
);

/** wink-nlp takes 0.15 s to load, so its answers in the usual cases are written out. A test holds them against it. */
export function knownAnswer(left: string, right: string): boolean | undefined {
  if (!/^(?:[A-Za-z][a-z.]*|[A-Z.]+)$/.test(left)) return undefined;
  if (NEVER_ENDS.test(left.toLowerCase())) return false;
  const mayEnd = left === "etc" || MAY_END.test(left.toLowerCase());
  return mayEnd && /^(?:[A-Za-z]+|\d+)$/.test(right) ? FIRST_WORDS.has(right) : undefined;
}

let wink: WinkMethods | undefined;

export function askWink(text: string): boolean {
  const require = createRequire(import.meta.url);
  wink ??= require("wink-nlp")(require("wink-eng-lite-web-model"), ["sbd"]) as WinkMethods;
  return wink.readDoc(text).sentences().length() > 1;
}
