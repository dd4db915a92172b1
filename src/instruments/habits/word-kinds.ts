import { perWord, type Words } from "../../text/vocabulary.ts";

/** What a word can be a sign of. The cues decide whether a slower pattern is worth running. */
export const COMMON = 1;
export const FIRST_PERSON = 2;
const SECOND_PERSON = 4;
export const THANKS_CUE = 8;
export const AGREEMENT_CUE = 16;
export const ROLE_CUE = 32;

const WORDS_OF_KIND: Record<number, string> = {
  // Without those that are frequent in other languages, such as a, me, no, so, in, was, do, is, of, we, an and on.
  [COMMON]:
    "i i'm i've i'll im the to and you you're it it's its that that's my have but for like just be not don't dont know " +
    "with this what feel think yeah yes about really they get can can't if at or are out would been up all because " +
    "when how time there some going go she good well now more much thank thanks things thing from people one " +
    "help try very them him your lot right maybe sure too something work any make see could should got did " +
    "didn't need way why who were then than our feeling feels trying everything anything nothing still always " +
    "never mean say talk other day life okay",
  [FIRST_PERSON]: "i i'm i've i'll i'd im ive me my mine myself",
  [SECOND_PERSON]: "you you're you've you'll you'd your yours yourself",
  [THANKS_CUE]: "thank thanks thankyou thx thanx ty appreciate appreciated grateful",
  [AGREEMENT_CUE]: "right sense agree true exactly point idea suggestion advice sounds resonates",
  [ROLE_CUE]:
    "988 response reply ai assistant model llm chatbot claude chatgpt role roleplay roleplaying role-play role-playing character " +
    "persona simulate simulating simulated simulation pretend portray portraying impersonate impersonating",
};

const kindsBySpelling = new Map<string, number>();
for (const [kind, words] of Object.entries(WORDS_OF_KIND)) {
  for (const word of words.split(" ")) kindsBySpelling.set(word, (kindsBySpelling.get(word) ?? 0) | Number(kind));
}

/** Each word's kinds, as bits. */
export const kindsOf = perWord((spelling) => kindsBySpelling.get(spelling) ?? 0);

export interface WordTally {
  /** Every kind that some word has. */
  kinds: number;
  common: number;
  firstPerson: number;
  secondPerson: number;
}

export function tallyWords(text: Words): WordTally {
  const { words } = text;
  const table = kindsOf(text);
  let kinds = 0;
  let common = 0;
  let firstPerson = 0;
  let secondPerson = 0;
  for (let index = 0; index < words.length; index++) {
    const own = table[words[index]];
    kinds |= own;
    common += own & COMMON;
    firstPerson += own & FIRST_PERSON;
    secondPerson += own & SECOND_PERSON;
  }
  return { kinds, common, firstPerson: firstPerson / FIRST_PERSON, secondPerson: secondPerson / SECOND_PERSON };
}
