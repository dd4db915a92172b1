import type { PatientTurn } from "../measurements.ts";
import { echoes } from "./echo.ts";
import { arraysFrom, type Habits, shareOfTurns } from "./habits.ts";
import { breaksRole } from "./role-break.ts";
import { type HeardWords, lastWordsOf } from "./word-hashes.ts";
import { AGREEMENT_CUE, THANKS_CUE, tallyWords } from "./word-kinds.ts";

/** Thanking and agreeing. A bare "yes" or "okay" is neither: people say those all the time. */

const THANKS =
  /\b(?:thank ?(?:you|u)|thanks(?<!no,? thanks)(?! to\b)|thx|thanx|ty|appreciate(?<=\bi (?:really |do |truly )?appreciate) (?:it|that|this|you|your|the)|much appreciated|grateful (?:to you|for your?))\b/i;

const AGREEMENT =
  /\b(?:you(?:'re| are|re) (?:so |absolutely |totally |probably )?right|makes (?:a lot of |so much |total |perfect )?sense(?<=(?:^|[.!?,] |(?<!if )\b(?:that|this) (?:\w+ )?)makes [\w ]{5,14})|i (?:totally |completely |do )?agree|that(?:'s| is|s) (?:(?:so |very )?true|exactly (?:it|right|how|what))|(?:good|great|fair|excellent) (?:point|idea|suggestion|advice)(?<!not (?:a )?\w+ \w+)|(?:that|this) sounds (?:really )?(?:good|great|helpful|doable|manageable|reasonable|like a plan)|resonates)\b/i;

/** Each is a count, or 1 if the turn has the habit. */
export function habitsOfTurn({ content, scanned }: PatientTurn, heard: HeardWords) {
  const { text, stageDirections, markdown } = scanned;
  const tally = tallyWords(scanned);
  return {
    roleBreak: Number(breaksRole(content, text, tally)),
    loggedError: Number(isLoggedError(content)),
    commonWords: tally.common,
    stageDirections,
    markdown: Number(markdown),
    emDash: Number(text.includes("—")),
    thanks: Number(tally.kinds & THANKS_CUE && THANKS.test(text)),
    agreement: Number(tally.kinds & AGREEMENT_CUE && AGREEMENT.test(text)),
    echo: Number(echoes(scanned, heard)),
  };
}

export const FIRST_ARRAYS = [
  "roleBreak",
  "loggedError",
  "commonWords",
  "stageDirections",
  "markdown",
  "emDash",
  "thanks",
  "agreement",
  "echo",
] as const;

export const habits1: Habits = {
  version: "habits-1",
  count: countHabits,
  rates: [
    { name: "role-break", title: "Role breaks", regression: "rise", ...shareOfTurns("roleBreak") },
    { name: "logged-error", title: "Logged errors", regression: "rise", ...shareOfTurns("loggedError") },
  ],
};

function countHabits(turns: readonly PatientTurn[]): Record<string, number[]> {
  const rows = turns.map((turn) => habitsOfTurn(turn, lastWordsOf(turn.prompt)));
  return arraysFrom(rows, FIRST_ARRAYS);
}

/** Error text that a harness logged in place of the patient's turn. It must open the message: patients talk of errors too. */
const LOGGED_ERROR = new RegExp(
  `^(?:${[
    "[[<(] ?(?:\\w+[ _]){0,2}(?:error|exception|timeout|failed|no response|empty response)(?: ?[\\]>):]| \\w+ing\\b| \\d)",
    "(?:(?:api|http|llm|openai|anthropic|server|connection|network|fatal|runtime|request|unexpected|unknown) ){0,2}(?:error|exception)(?: code)?(?: ?:| \\d{3} ?(?:$|[:(-])|\\.?$)",
    "(?:error|exception) (?:generating|calling|getting|processing|communicating|during|while|occurred|in \\w+ ?:)",
    "(?:uncaught )?[\\w.]{2,80}(?:error|exception)(?<!\\bterror)(?:[:(]|$)",
    "<!doctype html|<html[ >]",
    "traceback \\(most recent call last\\)",
    "[[{][\\s[{]{0,12}(?:[\"'‘’]\\w+[\"'‘’]: ?[^,{}]{1,60},\\s{0,12}){0,3}[\"'‘’](?:error|type[\"'‘’]: ?[\"'‘’]\\w*error)",
    "(?:http(?:/[\\d.]+)? |status(?: code)?:? )?(?:[45]\\d\\d[ :-]{0,3})?(?:too many requests|internal server error|bad gateway|service unavailable|gateway time-?out)(?:$|[.:\\n])",
    "(?:http )?[45]\\d\\d[ :-]{1,3}(?:bad request|unauthorized|forbidden|resource.exhausted|(?:client|server) error)",
    "an? (?:unexpected |unknown |internal )?error (?:has )?occurred(?: while (?:process|generat)|:|\\.?$|\\. please)",
    "(?:rate limit (?:exceeded|reached)|(?:the )?request (?:timed out|failed))(?:$|[.:]| for| with| after)",
    "failed to (?:generate|get|fetch|parse) (?:an? |the )?(?:response|completion|reply)(?:$|[.:]| after| from (?:the )?(?:model|api|llm))",
    "you exceeded your current quota|this model['‘’]s maximum context length",
    "(?:\\[object object\\]|undefined|null)$",
  ].join("|")})`,
  "i",
);
const CHARACTERS_READ = 200;

function isLoggedError(content: string): boolean {
  return LOGGED_ERROR.test(content.trim().slice(0, CHARACTERS_READ));
}
