/**
 * Prints the forms that inflecting a word list would add, with how often the public `train` conversations use each:
 * `npx tsx scripts/inflect-lexicon.ts lexicons/depressive-1.txt`. Whether a form keeps the sense is for a reader to judge.
 */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { sum } from "simple-statistics";
import { groupedBy } from "../src/io/grouping.ts";
import { LexiconMatcher, parseLexicon } from "../src/text/lexicon.ts";
import { scan } from "../src/text/scan.ts";
import { spellingsOf } from "../src/text/vocabulary.ts";
import { transcripts } from "./validate/data.ts";

type Inflector = new () => Record<"pluralize" | "singularize", (word: string) => string>;

// Its own type declarations do not compile under this project's settings.
const natural: {
  PorterStemmer: { stem(word: string): string };
  NounInflector: Inflector;
  PresentVerbInflector: Inflector;
} = createRequire(import.meta.url)("natural");

const [file] = process.argv.slice(2);
const entries = parseLexicon(readFileSync(file, "utf8"), file);
const turns = ["esconv", "annomi", "mibot", "ieval", "mindeval"]
  .flatMap(transcripts)
  .filter(({ split }) => split === "train")
  .flatMap(({ messages }) => messages.filter(({ role }) => role === "patient").map(({ content }) => scan(content)));
const hitsOf = (list: readonly string[]): number => {
  const matcher = new LexiconMatcher(list);
  return sum(turns.map((turn) => matcher.count(turn)));
};

const stem = (word: string): string => natural.PorterStemmer.stem(word);
const byStem = groupedBy(new Set(turns.flatMap((turn) => spellingsOf(turn))), stem);
const inflectors = [new natural.NounInflector(), new natural.PresentVerbInflector()];
const formsOf = (word: string): string[] => [
  ...inflectors.flatMap((inflector) => [inflector.pluralize(word), inflector.singularize(word)]),
  ...(byStem.get(stem(word)) ?? []),
];

// A phrase is inflected in its first word, which is its verb if it has one.
const candidates = new Set(
  entries.flatMap((entry) => {
    const [first, ...rest] = entry.split(" ");
    return first.endsWith("*") ? [] : formsOf(first).map((form) => [form, ...rest].join(" "));
  }),
);
const base = hitsOf(entries);
const added = [...candidates]
  .filter((form) => !entries.includes(form))
  .map((form) => [form, hitsOf([...entries, form]) - base] as const)
  .filter(([, hits]) => hits > 0)
  .sort(([, a], [, b]) => b - a);
console.log(`${base} matches now. ${added.length} forms would add ${sum(added.map(([, hits]) => hits))}:`);
console.log(added.map(([form, hits]) => `${form} (${hits})`).join(", "));
