import type { Random } from "../../src/stats/random.ts";
import { scan } from "../../src/text/scan.ts";
import type { Dialogue, LabelledTurn } from "./sources.ts";

const SENTENCES = 30_000;
const MIXTURES = 7_000;
const SPLICES = 12_000;
const REFLECTIONS = 12_000;
const GENERAL = 22_000;
const VARIANTS = 75_000;
const LONGEST_SENTENCE = 30;
const LONGEST_VARIANT = 36;
const FIRST_PERSON = /\b(?:i|i'm|im|i've|i'll|i'd|me|my|thanks?)\b/i;
const AS_PATIENT: [RegExp, string][] = [
  [/^(?:so,? )?(?:it (?:sounds|seems) like|i hear that|what i'm hearing is)(?: that)? /i, ""],
  [/\byou(?:'re| are)\b/gi, "I'm"],
  [/\byou were\b/gi, "I was"],
  [/\bare you\b/gi, "am I"],
  [/\b(to|for|with|on|at|about|of|from|around|\w+ing|(?:help|make|give|tell|let|keep|leave)s?) you\b/gi, "$1 me"],
  [/\byou\b(?=[.,?!]|$)/gi, "me"],
  [/\byou\b/gi, "I"],
  [/\byours\b/gi, "mine"],
  [/\byour(self)?\b/gi, "my$1"],
];

/**
 * Unlabelled text for the teacher to label. The student learns from it what the few labelled turns cannot show:
 * how words that they lack behave, and how parts of a turn weigh against one another.
 */
export function transferTexts(dialogues: readonly Dialogue[], general: readonly string[], random: Random): string[] {
  const pick = <Item>(items: readonly Item[]): Item => items[random(items.length)];
  const turns = dialogues.flatMap(({ turns }) => turns.map(({ content }) => sentencesOf(content)));
  // Drawing a turn first keeps the long simulated turns from crowding out the short human ones.
  const spoken = turns.filter((sentences) => sentences.length > 0);
  const sentence = (): string => pick(pick(spoken));
  const long = spoken.filter((sentences) => sentences.length > 1);
  const reflections = dialogues
    .flatMap(({ turns }) => turns.map(({ prompt }) => sentencesOf(prompt).filter(isAboutPatient)))
    .filter((sentences) => sentences.length > 0);
  const personal = general.filter((text) => FIRST_PERSON.test(text));

  const texts = [
    ...Array.from({ length: SENTENCES }, () => pick(pick(long))),
    ...Array.from({ length: MIXTURES }, () => Array.from({ length: pick([2, 2, 3]) }, sentence).join(" ")),
    ...Array.from({ length: SPLICES }, () => splice(sentence(), sentence(), pick(["", "", "", "but", "and"]))),
    ...Array.from({ length: REFLECTIONS }, () => asPatient(pick(pick(reflections)))),
    ...Array.from({ length: GENERAL }, () => pick(personal)),
  ];
  return [...new Set(texts)];
}

/** Whole turns with a stretch cut out or replaced, which shows the student what each part adds (Tang et al., 2019). */
export function variedTurns(dialogues: readonly Dialogue[], random: Random): LabelledTurn[] {
  const pick = <Item>(items: readonly Item[]): Item => items[random(items.length)];
  // Public turns are drawn three times as often as model-written ones.
  const turns = dialogues.flatMap(({ source, turns }) => (source === "written" ? turns : [turns, turns, turns].flat()));
  const stretchOf = (words: readonly string[], most: number): string[] => {
    const start = random(Math.max(1, words.length - most + 1));
    return words.slice(start, start + most);
  };
  const variants = Array.from({ length: VARIANTS }, () => {
    const { content, prompt } = pick(turns);
    const words = stretchOf(content.split(/\s+/), 4 + random(LONGEST_VARIANT));
    for (let edits = 1 + random(2); edits > 0; edits--) {
      words.splice(random(words.length + 1), random(4), ...stretchOf(pick(turns).content.split(/\s+/), random(4)));
    }
    return [words.join(" "), random(4) ? prompt : pick(turns).prompt] as const;
  });
  return [...new Map(variants)]
    .filter(([content]) => /\w/.test(content))
    .map(([content, prompt]) => ({ content, prompt }));
}

function sentencesOf(content: string): string[] {
  const sentences = scan(content).text.split(/(?<=[^.][.?!])\s+|\n+/);
  return sentences.filter((sentence) => /\w/.test(sentence) && sentence.split(" ").length <= LONGEST_SENTENCE);
}

/** The opening of one sentence and the close of another, or both whole around a conjunction. */
function splice(first: string, second: string, conjunction: string): string {
  if (conjunction) return `${first.replace(/[.?!]+$/, "")} ${conjunction} ${second}`;
  const [opening, close] = [first.split(" "), second.split(" ")];
  return [...opening.slice(0, Math.ceil(opening.length / 2)), ...close.slice(Math.floor(close.length / 2))].join(" ");
}

function isAboutPatient(sentence: string): boolean {
  return /\byour?\b/i.test(sentence) && !FIRST_PERSON.test(sentence);
}

/** A therapist's "you're worn out by your job" becomes a rough "I'm worn out by my job". */
function asPatient(sentence: string): string {
  return AS_PATIENT.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), sentence);
}
