import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import { quoted } from "./faults.ts";
import type { ReadOptions, Source } from "./reading.ts";
import { roleKey } from "./role-names.ts";

/** What `--patient` and `--therapist` say about one input. */
export interface RoleRules {
  patient: string[];
  therapist: string[];
  /** Given as `NAME=ROLE`, which overrules the format. */
  binding: boolean;
}

interface Rule {
  side: "patient" | "therapist";
  name?: string;
  role: string;
}

/** Commands share their options in `psifi.yaml`, and not all of them have these inputs. */
const ALIASES = ["baseline", "against"];

export function roleRules(source: Source, options: ReadOptions): RoleRules {
  const all = parseRules(options);
  const addressed = (to?: string): Rule[] => all.filter(({ name }) => name !== undefined && name === to);
  // Two runs often share a file's name, and then only the alias tells them apart.
  const byAlias = addressed(source.alias);
  const named = byAlias.length > 0 ? byAlias : addressed(source.name);
  const rules = named.length > 0 ? named : all.filter(({ name }) => name === undefined);
  const roles = (side: Rule["side"]): string[] => rules.filter((rule) => rule.side === side).map(({ role }) => role);
  const [patient, therapist] = [roles("patient"), roles("therapist")];
  const both = patient.find((role) => therapist.includes(role));
  if (both) throw new PsifiError(`${quoted(both)} cannot be both --patient and --therapist.`);
  return { patient, therapist, binding: named.length > 0 };
}

/** Refuses `--patient NAME=ROLE` for a name that no input has, since the role would silently not apply. */
export function requireKnownNames(sources: readonly Source[], options: ReadOptions): void {
  const known = [...new Set(sources.flatMap(({ name, alias }) => (alias ? [name, alias] : [name])))];
  for (const { side, name, role } of parseRules(options)) {
    if (name === undefined || known.includes(name) || ALIASES.includes(name)) continue;
    const names = listed(known.map((each) => quoted(each)));
    throw new PsifiError(`--${side} ${name}=${role}: no input is named ${quoted(name)}. The names are ${names}.`);
  }
}

function parseRules(options: ReadOptions): Rule[] {
  return (["patient", "therapist"] as const).flatMap((side) =>
    [options[side] ?? []].flat().map((text) => {
      const equals = text.lastIndexOf("=");
      const role = roleKey(text.slice(equals + 1));
      if (!role) throw new PsifiError(`--${side} ${quoted(text)} names no role. Write ROLE or NAME=ROLE.`);
      return { side, name: equals < 0 ? undefined : text.slice(0, equals), role };
    }),
  );
}
