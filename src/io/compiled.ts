import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";
import { shortHash } from "./hash.ts";
import { shippedPath } from "./installation.ts";

/**
 * Runs a CommonJS script with `scope` as its variables, and gives its exports. The build keeps the code that V8
 * compiled for it in a trial run. Another version of Node turns that code down, and compiles the script as usual.
 */
export function runCompiled<Exports>(name: string, source: string, scope: Record<string, unknown> = {}): Exports {
  const module = { exports: {} };
  const variables = { module, exports: module.exports, ...scope };
  // V8 checks only the length of the source, and an installed package may be newer than the build's.
  const file = shippedPath(`dist/compiled/${name}-${shortHash(source)}.v8`);
  const script = new Script(`(function (${Object.keys(variables)}) {${source}\n})`, {
    filename: name,
    cachedData: existsSync(file) ? readFileSync(file) : undefined,
  });
  if (process.env.PSIFI_KEEP_COMPILED) process.on("exit", () => writeFileSync(file, script.createCachedData()));
  script.runInThisContext()(...Object.values(variables));
  return module.exports as Exports;
}
