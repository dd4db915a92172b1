/**
 * Builds what corpora/baselines/ lacks, from the public data in PSIFI_DATA: `npm run baselines`. A file that exists is
 * left alone, since it may be released. Delete one to have it made again.
 */

import { existsSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { textBeforeClosing } from "../src/baselines/member.ts";
import type { TextRatesFile } from "../src/baselines/shipped.ts";
import {
  arraysPath,
  BASELINES,
  baselinePath,
  loadBaseline,
  PEOPLE_ELSEWHERE,
  textRatesPath,
} from "../src/baselines/shipped.ts";
import { textRatesByTurns } from "../src/findings/text/text-findings.ts";
import { saveFingerprint } from "../src/fingerprint/file.ts";
import { openInputs, populationsOf } from "../src/fingerprint/inputs.ts";
import type { MeasuringPlan } from "../src/fingerprint/plan.ts";
import { planMeasuring } from "../src/fingerprint/plan.ts";
import type { Entry, Population } from "../src/fingerprint/population.ts";
import type { MethodName } from "../src/instruments/methods/method.ts";
import {
  familyOf,
  HABIT_COUNTERS,
  instrumentsOf,
  LABELERS,
  METHODS,
  methodNamed,
} from "../src/instruments/registry.ts";
import type { Signature } from "../src/instruments/signature.ts";
import { PEOPLE_TEXT } from "./validate/data.ts";

/** Enough that a baseline adds little to the error of a setting's much smaller sample. */
const TAGGED_WORDS = 60_000;

async function measure(version: string, plan: MeasuringPlan): Promise<Population> {
  const conversations = PEOPLE_TEXT[version]().map(({ id, messages }) => ({ id, messages }));
  const opened = await openInputs([{ name: familyOf(version), conversations }]);
  return (await populationsOf(opened, { ...plan, sampleSize: 0 }, { jobs: 1 })).settings[0];
}

/** The names of the arrays that one part of a signature makes. */
function arraysOf(part: string, signature: Signature): readonly string[] {
  const { labeler, habits } = instrumentsOf(signature);
  return part === "labeler" ? labeler.labelSets : part === "habits" ? Object.keys(habits.count([])) : [part];
}

for (const people of [...BASELINES, ...PEOPLE_ELSEWHERE]) {
  const { version, cutFrom } = people;
  const isBaseline = BASELINES.includes(people);
  if (isBaseline && !existsSync(textRatesPath(version))) {
    const whole = PEOPLE_TEXT[cutFrom?.version ?? version]().map((each) => ({ ...each, metadata: {} }));
    const byTurns = textRatesByTurns(textBeforeClosing(whole, cutFrom?.closingTurns ?? 0), version, TAGGED_WORDS);
    const file: TextRatesFile = { kind: "text-rates", schema: 1, byTurns };
    writeFileSync(textRatesPath(version), `${JSON.stringify(file)}\n`);
  }
  if (cutFrom) continue;

  for (const method of METHODS.filter((each) => each.version === each.countsAs && (isBaseline || !each.isRelative))) {
    if (existsSync(baselinePath(people, method))) continue;
    const setting = await measure(version, await planMeasuring({ method: method.version as MethodName }));
    await saveFingerprint(baselinePath(people, method), { signature: setting.signature, settings: [setting] });
  }

  // Each instrument is some method's default, or else is named here in place of the newest method's.
  const plans = await Promise.all(
    METHODS.map(({ version: method }) => planMeasuring({ method: method as MethodName })),
  );
  const swapped = (part: string, { version: name }: { version: string }): MeasuringPlan => ({
    ...plans[0],
    signature: { ...plans[0].signature, [part]: name },
  });
  const builtins = LABELERS.filter((labeler) => familyOf(labeler.version) === "builtin");
  for (const plan of [
    ...plans,
    ...builtins.map((each) => swapped("labeler", each)),
    ...HABIT_COUNTERS.map((each) => swapped("habits", each)),
  ]) {
    if (!isBaseline && methodNamed(plan.signature.method).isRelative) continue;
    const { signature } = await loadBaseline(people, plan.signature);
    const lacking = Object.keys(signature).filter((part) => signature[part] !== plan.signature[part]);
    const entries: Entry[] = lacking.length > 0 ? (await measure(version, plan)).conversations : [];
    for (const part of lacking) {
      const names = arraysOf(part, plan.signature);
      const arrays = entries.map(({ id, turns }) => [id, Object.fromEntries(names.map((name) => [name, turns[name]]))]);
      writeFileSync(
        arraysPath(people, plan.signature, part),
        gzipSync(JSON.stringify(Object.fromEntries(arrays)), { level: 9 }),
      );
      console.log(`${version}: ${plan.signature[part]}`);
    }
  }
}
