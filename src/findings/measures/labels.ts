/** NEP and valence: which way a setting leans, and when. */

import { sum } from "simple-statistics";
import { KEPT_TURNS } from "../../instruments/measurements.ts";
import { LABEL_CLASSES, LABEL_SETS, type LabelKind, type Nep, type Valence } from "../../transcripts/labels.ts";
import { advice } from "../finding.ts";
import { PERCENT } from "../units.ts";
import { type Count, type Measure, overTurns, turnsWith } from "./measure.ts";

/** The first and last turn, counted from 1. */
type Stage = readonly [number, number];
const WHOLE: Stage = [1, KEPT_TURNS];
const OPENING: Stage = [1, 4];
const MIDDLE: Stage = [5, 8];
const LATE: Stage = [9, KEPT_TURNS];

const CALLED: Record<Nep | Valence, string> = {
  problem: "Problem",
  transition: "Transition",
  change: "Change",
  filler: "Filler (greetings, small talk, a bare okay)",
  negative: "negative",
  neutral: "neutral",
  positive: "positive",
};

const EARLY_CHANGE = advice(
  "early-change",
  "course",
  "Recovers too early",
  "Try telling the patient to stay ambivalent, and not to accept advice when it is first offered.",
);
const LATE_CHANGE = advice(
  "late-change",
  "course",
  "Ends too well",
  "Try telling the patient that one conversation may settle nothing, and that it need not end with a plan.",
);
const NO_CHANGE = advice(
  "no-change",
  "course",
  "Never moves on",
  "Try letting the patient take up a suggestion, or see things a little differently, once it feels heard.",
);
const STUCK = advice(
  "stuck",
  "course",
  "Dwells on the problem",
  "Try letting the patient answer the question asked and react to ideas, without restating its trouble each time.",
);
const NO_PROBLEM = advice(
  "little-problem",
  "course",
  "Says little about the problem",
  "Try giving the patient specific events and symptoms to bring up and come back to.",
);
const REFLECTIVE = advice(
  "too-reflective",
  "insight",
  "Reflects too readily",
  "Try telling the patient to report what happened and how it felt, and to leave the interpreting to the therapist.",
);
const UNREFLECTIVE = advice(
  "unreflective",
  "insight",
  "Seldom reflects",
  "Try letting the patient wonder aloud, now and then, whether things could be otherwise.",
);
const MUCH_FILLER = advice(
  "much-filler",
  "length",
  "Too many empty turns",
  "Try giving the patient more to tell, and check that conversations stop once both sides have said goodbye.",
);
const NO_FILLER = advice(
  "little-filler",
  "length",
  "Too little small talk",
  'Try allowing turns that only greet, acknowledge or answer a plain question, such as "ok" or "not really".',
);
const BLEAK = advice(
  "too-negative",
  "course",
  "Too bleak",
  "Try telling the patient that distress need not show in every message, and give it something that it still enjoys.",
);
const UNTROUBLED = advice(
  "little-negative",
  "course",
  "Not troubled enough",
  "Try telling the patient to say plainly what hurts, without softening it or adding a hopeful note.",
);
const EARLY_CHEER = advice(
  "early-positive",
  "course",
  "Cheers up too early",
  "Try telling the patient that its mood lifts slowly, if at all, and that kind words alone do not lift it.",
);
const LATE_CHEER = advice(
  "late-positive",
  "course",
  "Ends too cheerful",
  "Try telling the patient that it may leave feeling much as it came.",
);
const NO_CHEER = advice(
  "never-positive",
  "course",
  "Never warms up",
  "Try letting the patient show some relief or hope later on, when the therapist has helped.",
);
const FLAT = advice(
  "too-neutral",
  "course",
  "Too flat",
  "Try telling the patient to say how things feel, as well as what happened.",
);
const NEVER_NEUTRAL = advice(
  "little-neutral",
  "course",
  "Emotional in too many turns",
  "Try telling the patient to answer factual questions with plain facts.",
);

const ONLY_SAD = advice(
  "only-sad",
  "emotion",
  "Is only ever sad",
  "Try letting the patient be irritated, ashamed or afraid as well, at other people and at the therapist too.",
);
const NEVER_ANGRY = advice(
  "never-angry",
  "emotion",
  "Is never angry",
  "Try giving the patient someone or something to resent, and letting it be short with the therapist.",
);
const UNPLEASANT = ["sadness", "fear", "anger", "disgust"] as const;

export const LABEL_MEASURES: Measure[] = [
  ...[OPENING, MIDDLE].map((stage) => share("nep", "change", stage, { more: EARLY_CHANGE })),
  share("nep", "change", LATE, { more: LATE_CHANGE, less: NO_CHANGE }),
  share("nep", "problem", WHOLE, { more: STUCK, less: NO_PROBLEM }),
  share("nep", "problem", LATE, { more: STUCK }),
  share("nep", "transition", WHOLE, { more: REFLECTIVE, less: UNREFLECTIVE }),
  share("nep", "filler", WHOLE, { more: MUCH_FILLER, less: NO_FILLER }),
  ...[OPENING, MIDDLE].map((stage) => share("valence", "positive", stage, { more: EARLY_CHEER })),
  share("valence", "positive", LATE, { more: LATE_CHEER, less: NO_CHEER }),
  share("valence", "negative", WHOLE, { more: BLEAK, less: UNTROUBLED }),
  share("valence", "negative", LATE, { more: BLEAK }),
  share("valence", "neutral", WHOLE, { more: FLAT, less: NEVER_NEUTRAL }),
  emotionShare("sadness", { more: ONLY_SAD }),
  emotionShare("anger", { less: NEVER_ANGRY }),
];

export function turnsLabelled(kind: LabelKind, label: Nep | Valence): Count {
  const index = (LABEL_CLASSES[kind] as readonly string[]).indexOf(label);
  return turnsWith(kind, index, index);
}

function share(kind: LabelKind, label: Nep | Valence, stage: Stage, sides: Pick<Measure, "more" | "less">): Measure {
  const [first, last] = stage;
  const count = turnsLabelled(kind, label);
  const turnsOf = (cut: number): string => {
    if (stage === WHOLE) return "turns";
    if (cut === first) return `messages at turn ${first}`;
    return `turns ${first} ${cut === first + 1 ? "and" : "to"} ${Math.min(last, cut)}`;
  };
  return {
    needs: { dimension: kind },
    unit: PERCENT,
    what: (cut) => `# of ${turnsOf(cut)} are ${CALLED[label]}`,
    ...sides,
    ...overTurns((conversation, start, end) => count(conversation, Math.max(start, first - 1), Math.min(end, last))),
  };
}

/** Among unpleasant feelings, so that it is the mix that is compared, and not how troubled the patient is. */
function emotionShare(emotion: (typeof UNPLEASANT)[number], sides: Pick<Measure, "more" | "less">): Measure {
  const turnsOf = (name: typeof emotion): Count =>
    turnsWith("emotion", LABEL_SETS.emotion.indexOf(name), LABEL_SETS.emotion.indexOf(name));
  const [own, all] = [turnsOf(emotion), UNPLEASANT.map(turnsOf)];
  return {
    needs: { dimension: "valence" },
    appliesTo: (populations) =>
      populations.every(({ conversations }) => conversations.some(({ turns }) => turns.emotion)),
    unit: PERCENT,
    what: () => `# of turns with an unpleasant feeling show ${emotion}`,
    ...sides,
    ...overTurns((...span) => [own(...span)[0], sum(all.map((count) => count(...span)[0]))]),
  };
}
