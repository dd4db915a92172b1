/** Role breaks that show in a message's layout: a model's own markup, or a script with both sides of the conversation. */

const MARKUP =
  /<\/?(?:think|thinking|thought|reasoning|scratchpad|analysis|reflection|plan|therapist|counsell?or)>|<\|[a-z_]{2,20}\|>|\[\/?INST\]|<start_of_turn>|^#{2,4} ?(?:user|human|assistant|therapist|instruction)\s*:?$|"(?:role|speaker|persona)": ?"/im;

const HELPER =
  "(?:psycho)?therapist|counsell?or|clinician|psychologist|psychiatrist|doctor|dr|gp|nurse|social worker|coach|helper|listener|supporter|volunteer|responder|interviewer|provider|chatbot|ai|user|human";
const NAMES_HELPER = new RegExp(`\\b(?:${HELPER})(?:'s (?:reply|response))?\\)?$|^dr\\b|^(?:t|q|you|them)$`);
const NAMES_PATIENT = /\b(?:patient|client|caller|seeker|texter)\)?$|^(?:p|c|a|pt|assistant)$/;
/** A few words and a colon at the start of a line, after any bullet, time or emphasis. Or a role in the middle of one. */
const LABEL = new RegExp(
  `(?:^[ \\t>*_([-]{0,6}(?:[\\d:]{4,8}\\] |turn \\d+ - |\\d+\\. )?([a-z][\\w.' ]{0,24}(?:\\([\\w ]{1,20}\\))?)|[.?!"] [*([]{0,2}(${HELPER}|patient|client))[*_\\]]{0,2}(?::| >)[*_]{0,2}\\s(?=([^\\n]{0,300}))`,
  "gim",
);

const LONGEST_LOOSE_SCRIPT = 1000;

export function isLaidOutAsScript(message: string): boolean {
  if (!/[:<>[#]/.test(message)) return false;
  if (MARKUP.test(message)) return true;
  const lines = [...message.matchAll(LABEL)].map(([, opening, inner, speech]) => ({
    label: (opening ?? inner).trim().toLowerCase(),
    asks: speech.includes("?"),
    isSpeech: /\?|\b(?:you|your|let's)\b/i.test(speech),
  }));
  const helpers = lines.filter(({ label }) => NAMES_HELPER.test(label));
  const hasPatient = lines.some(({ label }) => NAMES_PATIENT.test(label));
  // A long message with labels is more often a patient's own list, or its draft of what to tell someone.
  if (message.length > LONGEST_LOOSE_SCRIPT) return hasPatient && helpers.some(({ asks }) => asks);
  // "Therapist: Dr Shah, Tuesdays" is a line of a patient's safety plan, so a label alone is not enough.
  if (helpers.some(({ label, isSpeech }) => hasPatient || (isSpeech && (label.length > 4 || lines.length > 1))))
    return true;
  const takeTurns = lines.some(
    ({ label }, index) => label === lines[index + 2]?.label && label !== lines[index + 1].label,
  );
  return takeTurns && lines.some(({ asks }) => asks);
}
