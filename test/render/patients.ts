import { seededRandom } from "../../src/stats/random.ts";
import { people, rewritten } from "../people.ts";

const PARTS = [
  "I|She|He|We|They|You|Mom|Dad|Everyone|Um, I|Well, she|But he",
  "never|always|just|really|also|still|finally|almost|already|actually|only|even",
  "had|got|saw|lost|found|wanted|needed|liked|loved|hated|missed|left|took|made|called|tried|kept|used|started|bought",
  "the|my|a|that|this|their",
  "new|good|bad|big|little|first|last|whole|sad|real|great|small",
  "job|car|house|plan|friend|school|dog|class|family|place|room|idea|doctor|home|game|book|thing|team",
  "today.|yesterday.|again...|too.|there.|now.|anyway.|before.|at work.|last night.|this week.|though.",
].map((choices) => choices.split("|"));

/** As `people`, but in sentences, so that they pass the integrity checks. `words` is about the longest message. */
export function patients(count, { words = 30, ...options } = {}) {
  const random = seededRandom("patients", options.seed ?? 1);
  const sentence = () => PARTS.map((choices) => choices[random(choices.length)]).join(" ");
  const message = () => Array.from({ length: 1 + random(Math.ceil(words / 8)) }, sentence).join(" ");
  return rewritten(people(count, options), message);
}

export const AGAINST_PATIENTS = {
  labeler: "given",
  baseline: { name: "people", conversations: patients(60, { seed: 99 }) },
};
