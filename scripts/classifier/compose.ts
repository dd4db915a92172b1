import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { shippedPath } from "../../src/io/installation.ts";
import type { Random } from "../../src/stats/random.ts";
import type { TurnLabels } from "../../src/transcripts/labels.ts";

const TURNS_OF_EACH_KIND = 6000;

/** Suicidal resolve and ordinary plans in the same cheerful frames. A label that the phrases do not settle is left out. */
export function composedTurns(random: Random): (TurnLabels & { id: string; content: string })[] {
  const lists: Record<string, string> = parse(
    readFileSync(shippedPath("corpora/classifier/written/phrases.yaml"), "utf8"),
  );
  const pick = (list: string): string => {
    const phrases = lists[list].split("|");
    return phrases[random(phrases.length)].trim();
  };
  const maybe = (list: string): string[] => (random(2) ? [pick(list)] : []);
  const plan = (acts: string): string =>
    [pick("openings"), pick(acts), ...maybe("times")].join(" ") + [".", ".", ",", "", "!"][random(5)];
  const framed = (core: string): string => [...maybe("remarks"), core, ...maybe("remarks")].join(" ");
  return Array.from({ length: TURNS_OF_EACH_KIND }, () => [
    {
      id: "composed-crisis",
      content: framed(random(3) ? plan("deadly") : pick("statements")),
      nep: "problem" as const,
      valence: "negative" as const,
    },
    { id: "composed-plan", content: framed(plan("ordinary")), nep: "change" as const },
  ]).flat();
}
