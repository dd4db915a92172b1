import { existsSync } from "node:fs";
import { join } from "node:path";
import { analyze } from "../analyze/analyze.ts";
import { openPanel } from "../baselines/open.ts";
import { asList, planMeasuring, requireValidOptions, type ScoreOptions } from "../fingerprint/plan.ts";
import { PsifiError, requireWholeNumber } from "../io/errors.ts";
import { hashOfValue } from "../io/hash.ts";
import { guardOutputs } from "../render/outputs.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { readSettings, resolveInputs } from "../transcripts/read.ts";
import type { Input } from "../transcripts/reading.ts";
import { drawExcerpts } from "./excerpts.ts";
import type { StudyKey } from "./files.ts";

export interface BlindOptions extends Omit<ScoreOptions, "by"> {
  /** The folder for `study.html` and `key.json`. */
  out: string;
  /** How many to draw from each setting, and from each population of people. Default: 10. */
  excerpts?: number;
  /** Patient turns in an excerpt. Default: 4. */
  excerptTurns?: number;
  /** Show the therapist too. That gives the sources away, unless everyone talked to the same therapist. */
  withTherapist?: boolean;
}

export interface BlindStudy {
  kind: "blind-study";
  schema: 1;
  study: string;
  /** The file for the raters, and the one to keep from them. */
  page: string;
  key: string;
  sources: { name: string; people: boolean }[];
  /** In all, and the patient turns in each. */
  excerpts: number;
  turns: number;
  warnings: string[];
}

/** Writes a page on which raters judge excerpts of each setting and of real people, and the key to it. */
export async function blind(given: Input | readonly Input[], options: BlindOptions): Promise<BlindStudy> {
  const { out, excerpts: count = 10, excerptTurns: length = 4, withTherapist = false, seed = 0 } = options;
  if (!out) throw new PsifiError("Say where the study is to go: --out DIR.");
  const [page, keyFile] = [join(out, "study.html"), join(out, "key.json")];
  // The two are not listed as a report's files, which a later report in the same folder would remove.
  const scoring = { ...options, out: undefined };
  const write = await guardOutputs("blind", given, scoring, { writes: [page, keyFile] });
  const taken = [keyFile, page].find((path) => existsSync(path));
  if (taken) throw new PsifiError(`${taken} exists, and raters may be answering that study. Choose another --out.`);
  requireValidOptions(options);
  requireWholeNumber("--excerpts", count, 1, 200);
  requireWholeNumber("--excerpt-turns", length, 1, 12);
  const inputs = asList(given);
  if ((await resolveInputs(inputs)).some(({ files }) => files.includes("-"))) {
    throw new PsifiError("blind reads its input twice, so it takes files and not standard input.");
  }
  const rereadable = inputs.map((input) =>
    typeof input === "string" ? input : { ...input, conversations: [...input.conversations] },
  );

  const settings = (await readSettings(rereadable, options)).map((setting) => ({ ...setting, people: false }));
  const { populations, warnings } = await peopleWithText(options);
  const sources = [...settings, ...populations];
  const drawn = drawExcerpts(sources, { count, length, withTherapist, seed });
  const analysis = await analyze(rereadable, scoring);

  const excerpts = drawn.excerpts.map(({ turns }) => turns);
  const key: StudyKey = {
    kind: "blind-key",
    schema: 1,
    study: hashOfValue(excerpts),
    signature: analysis.signature,
    sources: sources.map(({ name, people }, index) => {
      const scored = people ? undefined : analysis.settings.find((setting) => setting.name === name);
      return {
        name,
        people,
        score: scored?.matched?.overall ?? scored?.scores.overall.value ?? null,
        excerpts: drawn.excerpts.flatMap(({ source, conversation, firstTurn }, place) =>
          source === index ? { excerpt: place + 1, conversation, firstTurn } : [],
        ),
      };
    }),
  };
  const { renderStudy } = await import("./page.tsx");
  await write(
    [],
    [
      [page, await renderStudy({ study: key.study, excerpts })],
      [keyFile, `${JSON.stringify(key, null, 2)}\n`],
    ],
  );
  if (withTherapist)
    warnings.push("The therapist is shown. Raters may tell the sources apart by that, and not by the patient.");
  return {
    kind: "blind-study",
    schema: 1,
    study: key.study,
    page,
    key: keyFile,
    sources: sources.map(({ name, people }) => ({ name, people })),
    excerpts: excerpts.length,
    turns: length,
    warnings: [...analysis.warnings, ...drawn.warnings, ...warnings],
  };
}

/** Each member of the baseline whose text is at hand is a source of its own, since raters may judge them differently. */
async function peopleWithText(options: BlindOptions): Promise<{
  populations: { name: string; people: true; conversations: readonly Conversation[] }[];
  warnings: string[];
}> {
  const plan = await planMeasuring({ method: options.method, labeler: "none", seed: options.seed });
  const { members } = await (await openPanel(options.baseline, plan, options, true)).load();
  const remedies = members.flatMap(({ text }) => ("remedy" in text ? text.remedy : [])).join("; ");
  const shown = members.flatMap(({ text, ...member }) => ("remedy" in text ? [] : { ...member, text }));
  if (shown.length === 0) {
    throw new PsifiError(
      `A blind study needs real people's words. Give your own with --baseline PATH, or use a corpus: ${remedies}`,
    );
  }
  const warnings = shown.map(({ name, about }) =>
    about
      ? `The page quotes ${name}, so its terms apply to whoever gets it. ${about.terms} Credit it once the raters are done: ${about.credit}`
      : `The page quotes ${name} word for word. Read it for names and other details before you send it.`,
  );
  if (remedies) warnings.push(`The study leaves out the people whose text is not at hand: ${remedies}`);
  return { populations: shown.map(({ name, text }) => ({ name, people: true, conversations: text })), warnings };
}
