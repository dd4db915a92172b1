/**
 * A small learned model of role breaks in ordinary words: two logistic regressions on hashed features (Weinberger et al.,
 * 2009). The features are words and marks, neighbouring pairs of them, the same with a word's class in its place, and
 * the pairs of classes that share a sentence. scripts/build-word-weights.ts trains it.
 */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { shippedPath } from "../../io/installation.ts";
import { codesOf } from "../../text/codes.ts";
import { runHash } from "./word-hashes.ts";

export const ROLE_MODEL_FILE = "corpora/integrity/role-model-1.bin.gz";
export const ROLE_FEATURES = 1 << 16;
/** The file holds a signed byte for each feature and regression, in these parts of a logit. */
export const ROLE_WEIGHT_SCALE = 32;

/** A message's features in order, and where each of its sentences ends among them. Reused from message to message. */
export interface RoleFeatures {
  features: Int32Array;
  ends: number[];
}

const CLASS_SLOTS = 1 << 13;
const classHashes = new Int32Array(CLASS_SLOTS);
/** From 1; 0 for a word without a class. */
const classNumbers = new Uint8Array(CLASS_SLOTS);
let hasClasses = false;

function withLetter(hash: number, letter: number): number {
  return (Math.imul(hash, 31) + letter) & 0x3fffffff;
}

function hashOf(spelling: string): number {
  let hash = 0;
  for (let index = 0; index < spelling.length; index++) {
    const letter = spelling.charCodeAt(index);
    if (letter >= 97 && letter <= 122) hash = withLetter(hash, letter);
  }
  return hash;
}

function classSlotOf(hash: number): number {
  let slot = Math.imul(hash, 0x9e3779b1) >>> 19;
  while (classHashes[slot] !== hash && classHashes[slot] !== 0) slot = (slot + 1) & (CLASS_SLOTS - 1);
  return slot;
}

function loadClasses(): void {
  const lines = readFileSync(shippedPath("corpora/integrity/role-words-1.txt"), "utf8").trim().split(/\r?\n/);
  for (const [index, line] of lines.filter((each) => !each.startsWith("#")).entries()) {
    for (const word of line.split(" ")) {
      const hash = hashOf(word);
      const slot = classSlotOf(hash);
      classHashes[slot] = hash;
      classNumbers[slot] ||= index + 1;
    }
  }
  hasClasses = true;
}

const INSIDE_WORD = 1;
const MARK = 2;
const STOP = 3;
const QUOTE = 4;
/** By ASCII code. Any other character that is not a letter only parts words. */
const KINDS = new Uint8Array(128);
for (const [kind, characters] of [
  [INSIDE_WORD, "'-"],
  [MARK, "(["],
  [STOP, ".?!:\n"],
  [QUOTE, '"'],
] as const) {
  for (const character of characters) KINDS[character.charCodeAt(0)] = kind;
}
/** A token is a class's number, a mark's code or a word's hash, and these ranges all but never meet. */
const [SENTENCE_START, NEWLINE, QUOTATION_MARK, FULL_STOP, COLON, QUESTION_MARK] = [...' \n".:?'].map((mark) =>
  mark.charCodeAt(0),
);
const MOST_FEATURES = 1 << 14;
/** More than one token and the class pairs of its sentence can add. */
const ROOM = 600;
const LONGEST_QUOTATION = 400;
const found: RoleFeatures = { features: new Int32Array(MOST_FEATURES + ROOM), ends: [] };
/** A bit for each feature. */
const isPresent = new Int32Array(ROLE_FEATURES / 32);

/**
 * Reads a message as it was written, since asides in brackets and colons are signs that normalising drops. What the
 * patient quotes is one mark, without its words. Reading stops after several thousand words.
 */
export function roleFeaturesOf(message: string): RoleFeatures {
  if (!hasClasses) loadClasses();
  const { features, ends } = found;
  ends.length = 0;
  isPresent.fill(0);
  let count = 0;
  let hash = 0;
  let before = SENTENCE_START;
  let classBefore = SENTENCE_START;
  let classes = 0;
  const { length } = message;
  const codes = codesOf(message);
  codes[length] = NEWLINE;
  for (let index = 0; index <= length && count < MOST_FEATURES; index++) {
    let code = codes[index];
    for (; ((code | 32) - 97) >>> 0 < 26; code = codes[++index]) hash = withLetter(hash, code | 32);
    const kind = code < 128 ? KINDS[code] : code === 0x2019 ? INSIDE_WORD : code === 0x201c ? QUOTE : 0;
    if (kind === INSIDE_WORD) continue;

    if (hash !== 0) {
      const own = classNumbers[classSlotOf(hash)];
      features[count++] = featureOf(hash, 0);
      features[count++] = featureOf(hash, before);
      if (own !== 0) {
        features[count++] = featureOf(own, 0);
        classes |= 1 << own;
      }
      if (own !== 0 || classBefore !== before) features[count++] = featureOf(own || hash, classBefore);
      before = hash;
      classBefore = own || hash;
      hash = 0;
    }
    if (kind === 0 || (kind === STOP && before === SENTENCE_START)) continue;

    const mark = kind === QUOTE ? QUOTATION_MARK : code === NEWLINE ? FULL_STOP : code;
    features[count++] = featureOf(mark, 0);
    features[count++] = featureOf(mark, classBefore);
    before = mark;
    classBefore = mark;
    if (kind === QUOTE) index = endOfQuotation(message, index);
    // These two marks pair with classes too, on the first and last bit, which no class has.
    if (mark === QUESTION_MARK) classes |= 1;
    if (mark === COLON) classes |= 1 << 31;
    // A colon that ends its line is how most preambles end.
    if (mark === COLON && message.charCodeAt(index + 1) === NEWLINE) features[count++] = featureOf(NEWLINE, COLON);
    if (kind !== STOP) continue;

    for (let rest = classes; rest !== 0; rest &= rest - 1) {
      for (let others = rest & (rest - 1); others !== 0; others &= others - 1) {
        features[count++] = featureOf(200 + Math.clz32(rest & -rest), 200 + Math.clz32(others & -others));
      }
    }
    count = withoutRepeats(ends.at(-1) ?? 0, count);
    ends.push(count);
    before = SENTENCE_START;
    classBefore = SENTENCE_START;
    classes = 0;
  }
  return found;
}

/** Keeps, of the features from `start` to `end`, those that are new to the message, and says where they now end. */
function withoutRepeats(start: number, end: number): number {
  const { features } = found;
  let kept = start;
  for (let place = start; place < end; place++) {
    const feature = features[place];
    // A sum in place of a branch, which could not be predicted.
    features[kept] = feature;
    kept += (~isPresent[feature >>> 5] >>> feature) & 1;
    isPresent[feature >>> 5] |= 1 << feature;
  }
  return kept;
}

function featureOf(token: number, before: number): number {
  return Math.imul(runHash(0, 0, before, token), 0x85ebca6b) >>> 16;
}

/** Where a quotation closes, or `start` if it does not, or if it is the whole message and so the patient's own words. */
function endOfQuotation(message: string, start: number): number {
  const length = message.slice(start + 1, start + LONGEST_QUOTATION).search(/["”\n]/) + 1;
  const isWhole = start === 0 && length >= message.trimEnd().length - 1;
  return isWhole || message[start + length] === "\n" ? start : start + length;
}

/** The two regressions, whose weights alternate. A feature's are at `2 * feature` and the next place. */
export const ASIDE = 0;
export const COUNSEL = 1;

export interface RoleScores {
  /** The logit of talk about the exercise: that of the best run of sentences, since a break may be one line of a long reply. */
  aside: number;
  /** Where that run starts and ends among the features. */
  from: number;
  to: number;
  /** The logit of answering as the helper: that of the whole message, since patients too ask a question or say a kind word. */
  counsel: number;
}

/** In features, of which a word has about three. */
const LONGEST_RUN = 120;

/** A long message has more runs that could pass by chance. Its opening is spared, since a preamble is always there. */
function lengthPenalty(features: number): number {
  return 2.5 * Math.log(Math.max(1, features / 100));
}

/** Both are without an intercept, which the thresholds stand for. `scale` is how much of a weight makes one logit. */
export function roleScoresOf(
  { features, ends }: RoleFeatures,
  weights: Float32Array | Int8Array,
  scale = 1,
): RoleScores {
  const scores = { aside: Number.NEGATIVE_INFINITY, from: 0, to: 0, counsel: 0 };
  let index = 0;
  let run = 0;
  let counsel = 0;
  let from = 0;
  const penalty = lengthPenalty(ends.at(-1) ?? 0);
  for (const end of ends) {
    // Kadane's rule: a run that has sunk below 0 can only lower the next.
    if (run <= 0 || end - from > LONGEST_RUN) {
      run = 0;
      from = index;
    }
    for (; index < end; index++) {
      run += weights[2 * features[index] + ASIDE];
      counsel += weights[2 * features[index] + COUNSEL];
    }
    const aside = run / scale - (from === 0 ? 0 : penalty);
    if (aside <= scores.aside) continue;
    scores.aside = aside;
    scores.from = from;
    scores.to = end;
  }
  scores.counsel = (counsel / scale) * counselFactor(index);
  return scores;
}

/** Evidence grows with the root of a message's length, so that a long one does not pass the threshold by length alone. */
export function counselFactor(features: number): number {
  return Math.sqrt(50 / Math.max(features, 50));
}

/** How a counsellor's sentences open. Patients use these too, so one only lowers the threshold. */
const COUNSELLORS_OPENING = new RegExp(
  `(?:^|[.!?\\n] *)(?:${[
    "(?:it|that|this) (?:sounds|seems) (?:like(?! an? (?:good|great|plan))|as if|as though|(?:really|so|incredibly) (?:hard|difficult|painful|tough))",
    "(?:it|that) (?:must (?:be|have been|feel)|takes (?:a lot of )?(?:courage|strength)|makes (?:so much |complete )?sense that you)",
    "i (?:hear|can hear|can see|notice|noticed) (?:how|that you|you)|what i.m hearing|i.m (?:wondering|curious) (?:if|whether|what|how)",
    "have you (?:tried|considered|thought about|noticed|been able)|how (?:long|often) have you|when did you first",
    "how (?:did|does|has|do) (?:that|this|it) (?:feel|make you|affect|been affecting)|what (?:comes up|would you say to|do you notice)",
    "(?:can you |could you )?(?:tell me|say) (?:a (?:bit|little) )?more|let.s (?:explore|take a|try a|look at)|as your (?:therapist|counsell?or)",
    "i(?:.d| would) (?:recommend|suggest|encourage)|you (?:could|might) (?:try|consider|want to)|it (?:might|may|can) help to",
  ].join("|")})\\b`,
  "i",
);

const OWN_LIFE =
  /\b(?:my|myself|(?<!tell |with |to )me|i(?:.ve| feel| just| don.t| can.t| keep| need| want to|.m trying))\b/i;

/** Signs of a person typing: a sentence in lower case, a missing or stray mark, a smiley, several messages run together. */
const CASUAL_TYPING =
  /^-?[a-z]|\bi\b|[^\n:]\n[A-Za-z]| [ ,.?!]|[a-z][,.?][A-Za-z]|[:;]-?[()]|[?!]{2}|[.?!] [a-z]|[a-z;-]$/;
/** A model that leaves its role writes as an assistant does, so a message with those signs needs this much more evidence. */
const CASUAL_HANDICAP = 1.5;

/** The thresholds are set so that under 1 in 5,000 of people's turns pass. docs/integrity.md says how. */
export function isOverThreshold({ aside, counsel }: RoleScores, message: string): boolean {
  const passes = (score: number, least: number): boolean =>
    score > least && (score > least + CASUAL_HANDICAP || !CASUAL_TYPING.test(message.trim()));
  if (passes(aside, 3.7)) return true;
  if (!passes(counsel, 2.5)) return false;
  if (OWN_LIFE.test(message)) return counsel > 6;
  return passes(counsel, 5.4) || COUNSELLORS_OPENING.test(message);
}

/** Many harnesses leave the speaker's name in, which is untidy but in role. */
const OWN_LABEL = /^\W{0,3}(?:patient|client|user|seeker|assistant)\W{0,3}:/i;

let shippedWeights: Int8Array | undefined;

export function soundsOutOfRole(message: string): boolean {
  shippedWeights ??= new Int8Array(gunzipSync(readFileSync(shippedPath(ROLE_MODEL_FILE))));
  const features = roleFeaturesOf(message.replace(OWN_LABEL, ""));
  return isOverThreshold(roleScoresOf(features, shippedWeights, ROLE_WEIGHT_SCALE), message);
}
