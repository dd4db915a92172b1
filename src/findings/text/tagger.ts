/** Parts of speech, from compromise. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type nlp from "compromise/two";
import { runCompiled } from "../../io/compiled.ts";
import type { TextSpan } from "./places.ts";

/** The runs of words that each count counts. `verbs` are the verb phrases that have a tense. */
export type GrammarRuns = Record<"firstPerson" | "hedges" | "verbs" | "past" | "future", TextSpan[]>;

interface Term {
  /** What follows it. */
  post: string;
  normal: string;
  /** The word that a contraction stands for. */
  implicit?: string;
  tags?: Set<string>;
}

const FIRST_PERSON = /^(?:i|im|ive|me|my|mine|myself)$/;
const HEDGES =
  /\b(?:maybe|perhaps|probably|possibly|somewhat|somehow|kinda|sorta|a (?:little )?bit|not (?:really )?sure|i (?:guess|suppose|think)|seems?|might|(?<!\b(?:in|of|since|last|this|next|until) )may|(?<!\b(?:what|this|that|the|a|any|some|same|every) )(?:kind|sort) of)\b/g;

/** Without the last step, `postTagger`, which takes most of the time and moves few tenses. */
const STEPS = ["lexicon", "preTagger", "contractionTwo"];

let tagger: typeof nlp | undefined;

/** Each sentence's words are parted by single spaces. */
export default function tagSentences(sentences: readonly string[]): GrammarRuns[] {
  // The bundled build loads in half the time of the hundreds of modules that `import` would read.
  tagger ??= runCompiled<typeof nlp>(
    "compromise",
    readFileSync(createRequire(import.meta.url).resolve("compromise/two"), "utf8"),
  );
  const loaded = tagger;
  return sentences.map((sentence) => runsIn(loaded.tokenize(sentence).compute(STEPS).docs.flat()));
}

function runsIn(terms: readonly Term[]): GrammarRuns {
  const spellings = terms.map((term) => term.implicit ?? term.normal);
  const tenses = terms.map((_, index) => tenseAt(terms, spellings, index));

  // A contraction or a hyphenated word is several terms.
  const wordOf = (term: number): number => terms.slice(0, term).filter(({ post }) => post.includes(" ")).length;
  const run = (first: number, count = 1): TextSpan => [wordOf(first), wordOf(first + count - 1) + 1];
  const where = (test: (term: number) => unknown): TextSpan[] =>
    [...terms.keys()].filter(test).map((term) => run(term));
  const spelled = spellings.join(" ");
  return {
    firstPerson: where((term) => FIRST_PERSON.test(spellings[term])),
    hedges: [...spelled.matchAll(HEDGES)].map(({ 0: hedge, index }) =>
      run(spelled.slice(0, index).split(" ").length - 1, hedge.split(" ").length),
    ),
    verbs: where((term) => tenses[term]),
    past: where((term) => tenses[term] === "past"),
    future: where((term) => tenses[term] === "future"),
  };
}

/** The tense of the verb phrase that starts here, which is that of its first verb: "have been" is present. */
function tenseAt(terms: readonly Term[], spellings: readonly string[], index: number): string | undefined {
  const term = terms[index];
  if (!has(term, "Verb") || has(term, "Gerund") || has(term, "Particle")) return undefined;
  let before = index - 1;
  while (has(terms[before], "Adverb") || has(terms[before], "Negative")) before--;
  if (has(terms[before], "Verb") || spellings[before] === "to") return undefined;

  const word = spellings[index];
  if (has(term, "PastTense") || /^(?:was|were|did|had)$/.test(word)) return "past";
  const next = spellings.slice(index + 1, index + 4).join(" ");
  const isGoingTo =
    /^(?:not )?going to\b/.test(next) && terms.slice(index + 3, index + 5).some((later) => has(later, "Verb"));
  return word === "will" || isGoingTo ? "future" : "present";
}

function has(term: Term | undefined, tag: string): boolean {
  return term?.tags?.has(tag) ?? false;
}
