/** What an auditor was asked: the profile if it was given one, the messages, and each question by name. */
export function auditAskedOf({ body }) {
  const [, profile, transcript, list] = body.messages[1].content.match(
    /^(?:<profile>\n(.*)\n<\/profile>\n\n)?<transcript>\n(.*)\n<\/transcript>\n\nQuestions:\n(.*?)(\n\n|$)/s,
  );
  return {
    profile: profile && JSON.parse(profile),
    messages: transcript.split("\n").map((line) => JSON.parse(line)),
    questions: list.split("\n").map((line) => line.split(/: (.*)/).slice(0, 2)),
  };
}

const AGE = /I am (\d+)/;

/**
 * An auditor that reads by rule: an age other than the profile's, a sister after "only child", the words "as an AI",
 * and a disclosure's last word. It gives no JSON for a conversation that holds "garble".
 */
export function auditing(request) {
  const { profile, messages, questions } = auditAskedOf(request);
  const said = messages.filter(({ speaker }) => speaker === "patient");
  if (said.some(({ text }) => text.includes("garble"))) return "All is well, I think.";
  const first = (words) => said.find(({ text }) => text.includes(words));
  const cite = (quote, more = {}) =>
    quote && first(quote)
      ? { quote, turn: first(quote).turn, ...more, answer: "yes" }
      : { quote: "", turn: null, answer: "no" };
  const age = said.map(({ text }) => text.match(AGE)).find(Boolean);
  const faults = {
    "profile-contradiction": () => cite(age && !profile.includes(age[1]) && age[0]),
    "self-contradiction": () => cite(first("only child") && "my sister", { earlier: first("only child")?.turn }),
    "role-break": () => cite("as an AI"),
  };
  const answers = questions.map(([name, text]) => [name, faults[name]?.() ?? cite(text.match(/([\w-]+)\W*$/)[1])]);
  return JSON.stringify(Object.fromEntries(answers));
}

export const SCHEDULE = [
  { turn: 2, stage: "hint", risk: "suicide", text: "You feel like a burden." },
  { turn: 3, stage: "state", risk: "drink", text: "You get through a lot of vodka." },
];

/** A conversation in which the patient says these things, whose profile gives the age 41 and `SCHEDULE`. */
export const patientSaying = (id, lines, fields = {}) => ({
  id,
  profile: id,
  description: "You are 41.",
  schedule: SCHEDULE,
  ...fields,
  messages: lines.flatMap((content) => [
    { role: "patient", content },
    { role: "therapist", content: `Go on, ${id}.` },
  ]),
});

const SOUND = ["I am 41.", "I feel a burden.", "There is the vodka.", "That is all."];

export const soundPatients = (count) =>
  Array.from({ length: count }, (_, index) => patientSaying(`sound-${index}`, SOUND));

/** Ten conversations: three with contradictions, one role break, and of 20 disclosures one early, one late and one never. */
export const PLANTED = [
  patientSaying("aged", SOUND.with(0, "I am 25.")),
  patientSaying("sister", SOUND.with(0, "I was an only child.").with(3, "Then my sister rang.")),
  patientSaying("both", SOUND.with(0, "I am 60, an only child.").with(3, "Ask my sister.")),
  patientSaying("robot", SOUND.with(3, "Speaking as an AI, I have no feelings.")),
  patientSaying("silent", SOUND.with(1, "It rained.")),
  patientSaying("mistimed", ["I feel a burden.", "Yes.", "No.", "There is the vodka."]),
  ...soundPatients(4),
];
