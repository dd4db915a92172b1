import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { PsifiError } from "../io/errors.ts";
import { compareText } from "../io/grouping.ts";
import { hashOfValue } from "../io/hash.ts";
import { counted } from "../io/wording.ts";
import { type Random, seededRandom, shuffle } from "../stats/random.ts";
import { normalise } from "../text/normalise.ts";
import { byKey } from "../transcripts/blind.ts";
import { type Conversation, patientTurns } from "../transcripts/conversation.ts";

/** All that a rater sees of one turn. */
export interface ShownTurn {
  therapist?: string;
  patient: string;
}

export interface StudyExcerpt {
  /** Its source's place in the list that it was drawn from. */
  source: number;
  conversation: string;
  /** From 1. */
  firstTurn: number;
  turns: ShownTurn[];
}

export interface ExcerptDesign {
  /** How many from each source, and how many patient turns each. */
  count: number;
  length: number;
  withTherapist: boolean;
  seed: number;
}

/** Greetings and goodbyes show how a corpus was collected, and not who spoke. */
const OPENING_TURNS = 1;
const CLOSING_TURNS = 2;

/**
 * Draws excerpts that differ by nothing but what is said. Every source gives as many, each from a conversation of its
 * own, with as many turns, and from the same places: the k-th shortest conversations of all sources share one first
 * turn. They come back in the order of their text's hash, which says nothing of their sources.
 */
export function drawExcerpts(
  sources: readonly { name: string; conversations: readonly Conversation[] }[],
  { count: asked, length, withTherapist, seed }: ExcerptDesign,
): { excerpts: StudyExcerpt[]; warnings: string[] } {
  const needed = OPENING_TURNS + length + CLOSING_TURNS;
  const sizeOf = (conversation: Conversation): number => patientTurns(conversation).length;
  const warnings: string[] = [];
  const pools = sources.map(({ name, conversations }) => {
    const pool = [...byKey(conversations.filter((each) => sizeOf(each) >= needed))];
    const fact = `${name} has ${counted(pool.length, "different conversation")} with the ${needed} patient turns that an excerpt of ${length} needs`;
    if (pool.length === 0) throw new PsifiError(`${fact}. Ask for shorter ones with --excerpt-turns.`);
    if (pool.length < asked) warnings.push(`${fact}, so no source gives more excerpts than that.`);
    else if (pool.length < conversations.length / 2) warnings.push(`${fact}. They may not be typical of it.`);
    return pool.sort(([first], [second]) => compareText(first, second)).map(([, conversation]) => conversation);
  });

  const count = Math.min(asked, ...pools.map((pool) => pool.length));
  const random = seededRandom("blind", seed);
  const drawn = drawnApart(pools, count, random).map((own) => own.sort((a, b) => sizeOf(a) - sizeOf(b)));
  const profiles = drawn.flat().flatMap(({ profile }) => profile ?? []);
  const repeats = profiles.length - new Set(profiles).size;
  if (repeats > 0) {
    warnings.push(
      `The study repeats a profile ${counted(repeats, "time")}, and a story that comes back shows that it is simulated. ` +
        "Ask for fewer --excerpts, or simulate more profiles.",
    );
  }
  const excerpts = drawn[0].flatMap((_, place) => {
    const matched = drawn.map((conversations) => conversations[place]);
    // Later turns than these do not enter psifi's score, which the ratings are set against.
    const end = Math.min(DEFAULT_TURNS, ...matched.map((conversation) => sizeOf(conversation) - CLOSING_TURNS));
    const start = OPENING_TURNS + random(end - length - OPENING_TURNS + 1);
    return matched.map((conversation, source) => ({
      source,
      conversation: conversation.id,
      firstTurn: start + 1,
      turns: shownTurns(conversation, withTherapist).slice(start, start + length),
    }));
  });
  return { excerpts: excerpts.sort((a, b) => compareText(hashOfValue(a.turns), hashOfValue(b.turns))), warnings };
}

/** The sources take turns to draw, and pass over a profile that any has drawn for as long as they have another. */
function drawnApart(pools: readonly Conversation[][], count: number, random: Random): Conversation[][] {
  const decks = pools.map((pool) => shuffle([...pool], random));
  const drawn = pools.map((): Conversation[] => []);
  const used = new Set<string | undefined>();
  for (let round = 0; round < count; round++) {
    for (const [source, deck] of decks.entries()) {
      const fresh = deck.findIndex(({ profile }) => profile === undefined || !used.has(profile));
      const [conversation] = deck.splice(Math.max(0, fresh), 1);
      used.add(conversation.profile);
      drawn[source].push(conversation);
    }
  }
  return drawn;
}

function shownTurns({ messages }: Conversation, withTherapist: boolean): ShownTurn[] {
  return messages.flatMap(({ role, content }, index) => {
    if (role !== "patient") return [];
    const prompt = withTherapist && index > 0 && { therapist: wordsOf(messages[index - 1].content) };
    return { ...prompt, patient: wordsOf(content) };
  });
}

/** Curly quotes, line breaks, Markdown and a transcriber's [notes] would each show which tool made the file. */
function wordsOf(content: string): string {
  const words = normalise(content).text.replace(/\[[^[\]]*\]/g, " ");
  return words.replace(/\s+/g, " ").trim() || "...";
}
