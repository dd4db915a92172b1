import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import type { Method } from "./method.ts";
import { psiBench } from "./psi-bench-method.ts";
import { standard } from "./standard-method.ts";

/** Newest version first, so that a plain name finds it. */
export const METHODS: readonly Method[] = [standard, psiBench];

/** By plain name (`standard`) or with its version (`standard-1`). */
export function methodNamed(name: string): Method {
  const method = METHODS.find((candidate) => candidate.name === name || candidate.version === name);
  if (method) return method;
  const names = METHODS.map((candidate) => candidate.name);
  throw new PsifiError(`There is no method "${name}". Use ${listed(names, "or")}.`);
}
