import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A library's one-file build for browsers, which its package ships but does not export. */
export function libraryScript(name: "vega" | "vega-lite" | "vega-embed"): string {
  const build = dirname(createRequire(import.meta.url).resolve(name));
  return readFileSync(join(build, `${name}.min.js`), "utf8").replace(/^\/\/# sourceMappingURL=.*/m, "");
}
