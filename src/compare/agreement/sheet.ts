import { excerptOf, turnPlaces } from "../../labelers/excerpt.ts";
import { sampleOf, seededRandom } from "../../stats/random.ts";
import type { Conversation } from "../../transcripts/conversation.ts";
import { LABEL_KINDS } from "../../transcripts/labels.ts";
import { byKey } from "./ratings.ts";

export const SHEET_COLUMNS = ["conversation", "turn", "context", "patient", ...LABEL_KINDS];

/** Patient turns drawn at random, in random order, with nothing to show their labels, ids or settings. */
export function blindSample(
  conversations: readonly Conversation[],
  { sample, turns, seed = 0 }: { sample: number; turns?: number; seed?: number },
): (string | number)[][] {
  const candidates = [...byKey(conversations)]
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .flatMap(([key, conversation]) =>
      turnPlaces(conversation, turns).map((place, index) => ({ key, conversation, place, turn: index + 1 })),
    );
  return sampleOf(candidates, sample, seededRandom("sheet", seed)).map(({ key, conversation, place, turn }) => {
    const before = excerptOf(conversation, [place]).slice(0, -1);
    const context = before.map(({ role, content }) => `${role}: ${content}`).join("\n");
    return [key, turn, context, conversation.messages[place].content, ...LABEL_KINDS.map(() => "")];
  });
}
