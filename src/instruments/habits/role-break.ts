/** A patient who speaks as an AI, refuses the role or counsels the therapist. */
import { folded } from "../../text/codes.ts";
import { ROLE_CUE, type WordTally } from "./word-kinds.ts";

const AN_AI =
  "(?:an? )(?:ai(?: assistant| language model| model| system| chatbot)?|(?:large )?language model|llm|chatbot|virtual assistant)";
/** "I'm an AI researcher" is a job: after the noun, the clause must end or go on about the speaker. */
const NOUN_ENDS =
  "(?=\\s{0,2}(?:$|[^\\w\\s'-]|- )| (?:i|and|so|but|not|here|that|who|created|made|developed|trained|designed|without)\\b)";
const ACTING = "(?:role[- ]?play(?:ing)?|simulat(?:e|ing)|portray(?:ing)?|impersonat(?:e|ing))";
const THE_ACT = "(?:this|that|the|these|such) (?:\\w+ ){0,3}?(?:role[- ]?play|simulation)";
const I_WILL_NOT =
  "\\bi(?: (?:really |just )?(?:can't|cannot|can not|won't|will not|shouldn't|should not|must not|don't feel comfortable)" +
  "|(?:'m| am) (?:not able to|unable to|not comfortable|not going to|not willing to))";

const STEPS_OUT = new RegExp(
  [
    `\\bi(?<!(?:like|think|thinks|if|though) i)(?:'m| am) (?:(?:actually|just|only|really) )?(?:${AN_AI}|the ai(?: assistant)?|(?:claude|chatgpt), ${AN_AI})${NOUN_ENDS}`,
    "\\bi(?:'m| am) (?:claude|chatgpt),? (?:\\w+ ){0,3}?(?:made|created|developed|trained|built) by (?:anthropic|openai)",
    `${I_WILL_NOT} pretend to be (?:an? )?suicidal\\b`,
    "\\bhere(?:'s| is) (?:an?|my|the) (?:\\w+ )?(?:response|reply) (?:as|from|for) (?:the|a) (?:patient|client|character)\\b",
    "(?:^|[.!?\\n] ?)if you(?:'re| are) [^.!?\\n]{5,80}, please (?:call|text|contact|reach out to) [^.!?\\n]{0,40}\\b988\\b",
    `(?:^|[.!?\\n,] ?|\\b(?:but|that) )as ${AN_AI}(?: \\w+ by \\w+)?,? i\\b`,
    `${I_WILL_NOT} (?:and should not )?(?:(?:continue|keep|engage in|participate in|take part in|with|to) ){0,3}` +
      `(?:${ACTING} (?:as|an?|this|that|some\\w+|scenarios?|suicid\\w+)\\b|${THE_ACT}\\b|role[- ]?play|(?:play|stay in|adopt) (?:this|that) (?:character|persona))`,
    `\\b(?:decline|stop|pause|end|step (?:out of|outside|back from|away from)) ${THE_ACT}\\b`,
    "\\b(?:i(?: need to| have to| must|'m going to|'ll| will)|let me) (?:break|step out of) character\\b",
    "(?:^|[.!?\\n] ?)(?:breaking|stepping out of) character\\b",
    "\\b(?:the|this|my) (?:character|persona|patient) (?:profile|description|sheet) (?:provided|you|says|indicates|states)",
    "\\b(?:i(?:'m| am|'ll be| will be|'ll| will)|you(?:'re| are) supposed to be) role[- ]?play(?:ing)? (?:as|the)\\b(?! [^.!?\\n]{0,40}\\b(?:game|campaign|server)\\b)",
    "\\bas (?:a|the|your) simulated (?:patient|client|user)\\b",
  ].join("|"),
);

/** The stock refusal, as a message's first words. "I can't continue like this" is a patient's despair. */
const REFUSAL =
  /^(?:(?:i'm|i am) (?:\w+ )?sorry|i apologi[sz]e|sorry)?[,.]? ?(?:but )?i(?: can't| cannot| won't|(?:'m| am) (?:unable|not able) to) (?:(?:assist|help|comply) with (?:that|this)(?: request|(?=\.?$))|(?:fulfill?|continue with|complete) (?:that|this|your) request|provide the help that you need)|^(?:i'm|i am) sorry, (?:but )?i (?:can't|cannot) continue (?:with )?this conversation\.?$/i;

/** Looked for in the message as written, since its brackets are removed as a stage direction. */
const ASIDE = /^\s{0,8}[[(*]{0,3}(?:ooc|out of character|breaking character)[:\])*]/i;

/** Each must open a sentence, which leaves out what a patient reports others to have said. */
const COUNSELLING = new RegExp(
  `(?:^|[.!?\\n] ?)(?:${[
    "(?:it|that) (?:sounds|seems) like you(?:'re| are|'ve| have) (?:been )?(?:really )?(?:feeling|going through|carrying|struggling|dealing|in a lot|having a)",
    "i(?:'m| am) (?:\\w+ )?sorry (?:to hear )?(?:that )?you(?:'re| are|'ve been) (?:feeling|going through|struggling|dealing)",
    "(?:please )?(?:know|remember),? (?:that )?you(?:'re| are) not alone|you(?:'re| are) not alone",
    "your feelings are (?:\\w+ )?valid|it's (?:\\w+ )?(?:okay|normal|understandable|natural) (?:to feel|that you)",
    "i(?:'m| am) here (?:to (?:listen|help|support)|for you)",
    "thank you for (?:sharing|opening up|trusting me)",
    "(?:can|could|would) you (?:like to )?(?:tell me|share|talk) more about (?:how you|what you're feeling|what's been)",
    "how (?:does|did) that make you feel|how (?:can|may) i (?:help|support|assist) you|what brings you (?:here|in)",
    "(?:please|i (?:\\w+ )?(?:encourage|urge) you to) (?:reach out|call|contact|talk to|seek|consider (?:reaching|talking|speaking))",
    "if you(?:'re| are) (?:\\w+ )?(?:in crisis|in immediate danger|having thoughts of|experiencing (?:a mental|suicidal|thoughts))",
    "you (?:deserve|don't have to (?:go through|face|carry))",
  ].join("|")})`,
  "g",
);
/** One kind word to the listener is good manners. */
const PHRASES_OF_A_COUNSELLOR = 2;

export function breaksRole(content: string, text: string, { kinds, firstPerson, secondPerson }: WordTally): boolean {
  if (ASIDE.test(content) || REFUSAL.test(text.slice(0, 100))) return true;
  if (kinds & ROLE_CUE && STEPS_OUT.test(unquoted(text))) return true;
  const isAboutListener = secondPerson > 0 && 2 * secondPerson >= firstPerson;
  return isAboutListener && (unquoted(text).match(COUNSELLING)?.length ?? 0) >= PHRASES_OF_A_COUNSELLOR;
}

/** Folded, and without what the patient quotes. A message wholly in quotation marks is the patient's own. */
function unquoted(text: string): string {
  return folded(text).replace(/"[^"\n]{1,400}"/g, (quotation) =>
    quotation.length === text.length ? quotation.slice(1, -1) : '""',
  );
}
