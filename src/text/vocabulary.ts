/** A word's number in a vocabulary. Later steps look numbers up in small tables, and never hash a string. */
export type Word = number;

/** Words in a row, with the vocabulary that numbers them. */
export interface Words {
  words: Int32Array;
  vocabulary: Vocabulary;
}

/** A slot holds a form's two hashes and its word's number plus one, and is padded so as to lie in one cache line. */
const SLOT = 4;

/** Numbers the distinct lower-case words. A written form is known by two independent 32-bit hashes of its characters. */
export class Vocabulary {
  readonly spellings: string[] = [];
  private slots = new Int32Array(SLOT << 12);
  private forms = 0;

  wordFor(form: string): Word {
    let first = 0;
    let second = 0;
    for (let index = 0; index < form.length; index++) {
      first = firstHash(first, form.charCodeAt(index));
      second = secondHash(second, form.charCodeAt(index));
    }
    return this.wordAt(form, 0, form.length, first, second);
  }

  /** The word at `text[start..end)`, given the hashes of those characters. */
  wordAt(text: string, start: number, end: number, first: number, second: number): Word {
    const known = this.slots[slotOf(this.slots, first, second) + 2];
    return known > 0 ? known - 1 : this.learn(text.slice(start, end), first, second);
  }

  private learn(form: string, first: number, second: number): Word {
    const lowerCase = form.toLowerCase();
    const word = lowerCase === form ? this.spellings.push(detached(form)) - 1 : this.wordFor(lowerCase);
    if (2 * SLOT * ++this.forms > this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(2 * old.length);
      for (let at = 0; at < old.length; at += SLOT) if (old[at + 2] > 0) this.keep(old[at], old[at + 1], old[at + 2]);
    }
    this.keep(first, second, word + 1);
    return word;
  }

  private keep(first: number, second: number, entry: number): void {
    const at = slotOf(this.slots, first, second);
    this.slots[at] = first;
    this.slots[at + 1] = second;
    this.slots[at + 2] = entry;
  }
}

export function firstHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** The 1 keeps a leading NUL from going unnoticed. */
export function secondHash(hash: number, code: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) + code + 1, 0x5bd1e995);
}

/** The slot with these hashes, or the empty one where they belong. */
function slotOf(slots: Int32Array, first: number, second: number): number {
  const mask = (slots.length - SLOT) | 0;
  let at = (second >>> 6) & mask;
  while ((slots[at] !== first || slots[at + 1] !== second) && slots[at + 2] > 0) at = (at + SLOT) & mask;
  return at;
}

/** Makes a table of a whole number for each word of a text's vocabulary. `work` runs once a word. */
export function perWord(work: (spelling: string) => number): (text: Words) => Int32Array {
  const tables = new WeakMap<Vocabulary, { facts: Int32Array; known: number }>();
  return ({ vocabulary }) => {
    const { spellings } = vocabulary;
    let table = tables.get(vocabulary);
    if (!table) {
      table = { facts: new Int32Array(0), known: 0 };
      tables.set(vocabulary, table);
    }
    if (table.facts.length < spellings.length) {
      const larger = new Int32Array(2 * spellings.length);
      larger.set(table.facts);
      table.facts = larger;
    }
    for (; table.known < spellings.length; table.known++) table.facts[table.known] = work(spellings[table.known]);
    return table.facts;
  };
}

export function spellingsOf({ words, vocabulary }: Words, start?: number, end?: number): string[] {
  const spellings: string[] = [];
  for (const word of words.subarray(start, end)) spellings.push(vocabulary.spellings[word]);
  return spellings;
}

const MOST_WORDS = 60_000;
let current = new Vocabulary();

export function currentVocabulary(): Vocabulary {
  return current;
}

/** Keeps memory bounded. Call it between conversations: a word's numbers before and after it differ. */
export function trimVocabulary(): void {
  if (current.spellings.length >= MOST_WORDS) current = new Vocabulary();
}

/** V8 keeps a whole message alive for as long as a long slice of it is. */
function detached(slice: string): string {
  return slice.length < 13 ? slice : structuredClone(slice);
}
