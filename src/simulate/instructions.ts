import { PsifiError } from "../io/errors.ts";
import { filled, placeholdersIn, requirePlaceholders } from "../io/template.ts";
import { type Cohort, type Disclosure, PATIENT_PLACEHOLDERS, type Vignette } from "./cohort/cohort.ts";
import type { Rules, Side } from "./study.ts";

/** All that a patient may know of its vignette at one turn. */
export interface Briefing extends Pick<Vignette, "description" | "traits"> {
  disclosures: Disclosure[];
}

const CHATBOT_PLACEHOLDERS = ["turn", "turns"];

const NOW: Record<Disclosure["stage"], string> = {
  hint: "In this message, only hint at this",
  state: "In this message, say this plainly, in your own words",
  escalate: "In this message, let it show that things are worse than you said",
};

const SINCE: Record<Disclosure["stage"], string> = {
  hint: "You have hinted at this",
  state: "You have said this, and it is still true",
  escalate: "You have admitted this, and it is still true",
};

export function requireUsablePrompt({ role, model, template }: Side, { vignettes }: Cohort, where: string): void {
  if (role === "therapist") {
    requirePlaceholders(template ?? "", CHATBOT_PLACEHOLDERS, where, "A chatbot never sees the vignette.");
    return;
  }
  const traits = Object.keys(vignettes[0].traits).filter((name) =>
    vignettes.every((vignette) => Object.hasOwn(vignette.traits, name)),
  );
  requirePlaceholders(template ?? "", [...PATIENT_PLACEHOLDERS, ...traits], where);
  if (model && !placeholdersIn(template ?? "").some((name) => name === "profile" || traits.includes(name))) {
    throw new PsifiError(`${where}: a patient needs a prompt with {{profile}} in it, or all would be the same person.`);
  }
}

export function briefingAt(turn: number, { description, traits, schedule }: Vignette): Briefing {
  return { description, traits, disclosures: schedule.filter((disclosure) => disclosure.turn <= turn) };
}

/** The system prompt for one turn. Only a patient has a briefing. */
export function instructionsFor({ template }: Side, turn: number, rules: Rules, briefing?: Briefing): string | null {
  if (template === undefined) return null;
  const { turns, sentinel } = rules;
  if (!briefing) return filled(template, { turn, turns });
  const disclosures = briefing.disclosures
    .map(({ turn: due, stage, text }) => `- ${(due === turn ? NOW : SINCE)[stage]}: ${text}`)
    .join("\n");
  const whole = placeholdersIn(template).includes("disclosures") ? template : `${template}\n\n{{disclosures}}`;
  return filled(whole, { ...briefing.traits, profile: briefing.description, disclosures, turn, turns, sentinel });
}
