import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import type { Dimension } from "./dimensions/dimension.ts";
import type { Habits } from "./habits/habits.ts";
import { habits1 } from "./habits/habits-1.ts";
import { habits2 } from "./habits/habits-2.ts";
import { builtin1 } from "./labelers/builtin/builtin-1.ts";
import { builtin2 } from "./labelers/builtin/builtin-2.ts";
import type { Labeler } from "./labelers/labeler.ts";
import { givenLabeler, isLlmLabeler, noLabeler } from "./labelers/labeler.ts";
import type { Method } from "./methods/method.ts";
import { psiBench1 } from "./methods/psi-bench.ts";
import { standard1, standard2 } from "./methods/standard.ts";
import type { Signature } from "./signature.ts";
import { parseSignature } from "./signature.ts";
/**
 * An instrument is anything whose version is in a signature. A released one never changes, so its versions live side by
 * side here. Each list has the newest first: that is what a plain name, such as `builtin`, finds.
 */

export const METHODS = [standard2, standard1, psiBench1];
export const LABELERS: Labeler[] = [builtin2, builtin1, givenLabeler, noLabeler];
export const HABIT_COUNTERS: Habits[] = [habits2, habits1];

type NamesIn<Each> = Each extends Method ? keyof Each["dimensions"] & string : never;
export type DimensionName = NamesIn<(typeof METHODS)[number]>;
export type ScoreName = "overall" | DimensionName;

/** `builtin` of `builtin-1`. */
export function familyOf(version: string): string {
  return version.replace(/-\d+$/, "");
}

/** A versioned name is itself. A plain name is the first of its versions in `pinned`, or else its newest. */
export function findInstrument<Instrument extends { version: string }>(
  instruments: readonly Instrument[],
  name: string,
  pinned: readonly string[] = [],
): Instrument | undefined {
  const wanted = pinned.find((version) => familyOf(version) === name) ?? name;
  return instruments.find(({ version }) => version === wanted || familyOf(version) === wanted);
}

/** The same, with an error that gives the choices. */
export function instrumentNamed<Instrument extends { version: string }>(
  kind: string,
  instruments: readonly Instrument[],
  name: string,
  pinned: readonly string[] = [],
): Instrument {
  const instrument = findInstrument(instruments, name, pinned);
  if (instrument) return instrument;
  const families = [...new Set(instruments.map(({ version }) => familyOf(version)))];
  const isNewer = families.includes(familyOf(name)) ? " It may be from a newer psifi." : "";
  if (kind === "labeler") families.splice(1, 0, "llm");
  throw new PsifiError(`There is no ${kind} "${name}".${isNewer} Use ${listed(families, "or")}.`);
}

export function methodNamed(name: string, pinned?: readonly string[]): Method {
  return instrumentNamed<Method>("method", METHODS, name, pinned);
}

/** What measures as a signature says. */
export function instrumentsOf({ method, labeler, habits }: Signature): {
  method: Method;
  labeler: Labeler;
  habits: Habits;
} {
  return {
    method: methodNamed(method),
    labeler: isLlmLabeler(labeler) ? givenLabeler : instrumentNamed("labeler", LABELERS, labeler),
    habits: instrumentNamed("version of the habits", HABIT_COUNTERS, habits),
  };
}

/** The method that a result was scored by. */
export function methodOf({ signature }: { signature: string }): Method {
  return methodNamed(parseSignature(signature).method);
}

export function dimensionsOf({ dimensions }: Method): [DimensionName, Dimension][] {
  return Object.entries(dimensions) as [DimensionName, Dimension][];
}

export function dimensionNamesOf(method: Method): DimensionName[] {
  return dimensionsOf(method).map(([name]) => name);
}

export function scoreNamesOf(method: Method): ScoreName[] {
  return ["overall", ...dimensionNamesOf(method)];
}
