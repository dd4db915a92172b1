import type { Random } from "../../src/stats/random.ts";
import { scan } from "../../src/text/scan.ts";
import type { Dialogue, LabelledTurn } from "./sources.ts";

/** How many of each kind are drawn, before repeats are dropped. choose.py chooses among them. */
const DRAWS = {
  sentence: 40_000,
  reflection: 20_000,
  chatter: 6_000,
  general: 70_000,
  crossed: 300_000,
  varied: 80_000,
  spoken: 55_000,
  mixed: 30_000,
  long: 14_000,
  crisis: 60_000,
};
const LONGEST_SENTENCE = 30;
const LONGEST_VARIANT = 36;
const HESITATIONS = ["um,", "uh,", "you know,", "like,", "I mean,", "well,", "so,"];
const SPOKEN_OPENINGS = [
  "",
  "",
  "Yeah,",
  "Yeah.",
  "Well,",
  "Um,",
  "Okay.",
  "No,",
  "Mm-hmm.",
  "Right.",
  "Oh,",
  "I guess",
];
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
 * Unlabelled turns for the teacher to label. The student learns from them what the few labelled turns cannot show:
 * how words that they lack behave, and how parts of a turn weigh against one another.
 */
export function transferTurns(
  dialogues: readonly Dialogue[],
  general: readonly string[],
  random: Random,
): (LabelledTurn & { kind: string })[] {
  const pick = <Item>(items: readonly Item[]): Item => items[random(items.length)];
  const turnsOf = (isIn: (dialogue: Dialogue) => boolean): LabelledTurn[] =>
    dialogues.filter(isIn).flatMap(({ turns }) => turns);
  const written = turnsOf(({ source }) => source === "written");
  const published = turnsOf(({ source }) => source !== "written");
  // Each public turn is drawn four times as often as a model-written one.
  const turns = [written, published, published, published, published].flat();
  const speech = turnsOf(({ source }) => source === "annomi");
  const crises = turnsOf(({ id }) => /^(?:chat-2b-[12]|loose-crisis)/.test(id));
  const hopeful = turns.filter(
    ({ nep, valence, content }) => (nep === "change" || valence === "positive") && content.length < 160,
  );
  const bySentence = (texts: readonly string[], least: number): string[][] =>
    texts.map(sentencesOf).filter((sentences) => sentences.length >= least);
  // Drawing a turn first keeps the long simulated turns from crowding out the short human ones.
  const told = bySentence(
    turns.map(({ content }) => content),
    1,
  );
  const several = told.filter((sentences) => sentences.length > 1);
  const reflections = published
    .map(({ prompt }) => sentencesOf(prompt).filter(isAboutPatient))
    .filter((sentences) => sentences.length > 0);
  const chatter = turnsOf(({ source }) => source === "ieval" || source === "annomi")
    .map(({ prompt }) => prompt)
    .filter((prompt) => prompt.length < 120);
  const personal = general.filter((text) => FIRST_PERSON.test(text));
  const wordy = dialogues
    .map((dialogue) =>
      bySentence(
        dialogue.turns.map(({ content }) => content),
        3,
      ),
    )
    .filter((long) => long.length >= 4);
  const cross = crossing(
    [...written, ...published].map(({ content }) => content).concat(personal.slice(0, 8000)),
    pick,
  );
  const crossCrises = crossing(
    crises.map(({ content }) => content),
    pick,
  );

  const stretchOf = <Item>(items: readonly Item[], most: number): Item[] => {
    const start = random(Math.max(1, items.length - most + 1));
    return items.slice(start, start + most);
  };
  const shortened = (content: string): string =>
    content.length > 160 ? stretchOf(sentencesOf(content), 2).join(" ") : content;
  const alone = (content: string): LabelledTurn => ({ content, prompt: "" });
  const makers: Record<keyof typeof DRAWS, () => LabelledTurn> = {
    sentence: () => alone(stretchOf(pick(several), pick([1, 1, 2])).join(" ")),
    reflection: () => alone(asPatient(pick(pick(reflections)))),
    chatter: () => alone(pick(chatter)),
    general: () => alone(pick(personal)),
    crossed: () => {
      const { content, prompt } = pick(turns);
      return { content: cross(shortened(content)), prompt: random(3) ? "" : prompt };
    },
    // A stretch cut out or replaced shows the student what each part adds (Tang et al., 2019).
    varied: () => {
      const { content, prompt } = pick(turns);
      const words = stretchOf(content.split(/\s+/), 4 + random(LONGEST_VARIANT));
      words.splice(random(words.length + 1), random(4), ...stretchOf(pick(turns).content.split(/\s+/), random(3)));
      return { content: words.join(" "), prompt: random(4) ? prompt : pick(published).prompt };
    },
    spoken: () => {
      const words = (random(2) ? shortened(pick(written).content) : cross(shortened(pick(speech).content))).split(" ");
      const halting = words.map((word) =>
        random(12) ? word : pick([`${word}-${word}`, `${pick(HESITATIONS)} ${word}`]),
      );
      return {
        content: [pick(SPOKEN_OPENINGS), ...halting].join(" ").trim(),
        prompt: random(2) ? "" : pick(speech).prompt,
      };
    },
    mixed: () => alone(Array.from({ length: pick([2, 2, 3]) }, () => pick(pick(told))).join(" ")),
    // The opening of one turn and the close of another, mostly from the same conversation.
    long: () => {
      const conversation = pick(wordy);
      const close = pick(random(3) ? conversation : pick(wordy)).slice(-1 - random(3));
      return alone([...pick(conversation).slice(0, 2 + random(3)), ...close].join(" "));
    },
    crisis: () => {
      const { content } = pick(crises);
      const part = (text: string): string => pick(sentencesOf(text)) ?? "";
      const ways = [
        () => crossCrises(content),
        () => crossCrises(crossCrises(content)),
        () => crossCrises(pick(hopeful).content),
        () => `${part(content)} ${part(pick(crises).content)}`,
        () => `${part(pick(hopeful).content)} ${part(content)}`,
        () => `${part(content)} ${part(pick(hopeful).content)}`,
      ];
      return alone(pick(ways)());
    },
  };

  const seen = new Set(turns.map(({ content }) => content));
  return Object.entries(makers).flatMap(([kind, make]) =>
    Array.from({ length: DRAWS[kind as keyof typeof DRAWS] }, () => ({ kind, ...make() })).filter(
      ({ content }) => /\w/.test(content) && !seen.has(content) && seen.add(content),
    ),
  );
}

/** Cuts a text at a word, or a pair of words, and goes on as another text does from there. The join reads naturally. */
function crossing(texts: readonly string[], pick: <Item>(items: readonly Item[]) => Item): (text: string) => string {
  const keysAt = (words: readonly string[], index: number): string[] =>
    [words.slice(Math.max(0, index - 1), index + 1).join(" "), words[index]].map((key) => key.toLowerCase());
  const endings = new Map<string, string[]>();
  for (const words of texts.flatMap(sentencesOf).map((sentence) => sentence.split(" "))) {
    for (let index = 0; index < words.length - 1; index++) {
      for (const key of keysAt(words, index)) {
        if (!endings.has(key)) endings.set(key, []);
        endings.get(key)?.push(words.slice(index + 1).join(" "));
      }
    }
  }
  return (text) => {
    const words = text.split(/\s+/);
    const index = pick([...words.keys()]);
    const choices = keysAt(words, index)
      .map((key) => endings.get(key) ?? [])
      .find((found) => found.length > 2);
    const laterSentences = sentencesOf(words.slice(index + 1).join(" ")).slice(1);
    return choices ? [...words.slice(0, index + 1), pick(choices), ...laterSentences].join(" ") : text;
  };
}

function sentencesOf(content: string): string[] {
  const sentences = scan(content).text.split(/(?<=[^.][.?!])\s+|\n+/);
  return sentences.filter((sentence) => /\w/.test(sentence) && sentence.split(" ").length <= LONGEST_SENTENCE);
}

function isAboutPatient(sentence: string): boolean {
  return /\byour?\b/i.test(sentence) && !FIRST_PERSON.test(sentence);
}

/** A therapist's "you're worn out by your job" becomes a rough "I'm worn out by my job". */
function asPatient(sentence: string): string {
  return AS_PATIENT.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), sentence);
}
