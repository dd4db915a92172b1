import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import { analyze } from "../../src/analyze/analyze.ts";
import { rewritten, setting } from "../people.ts";
import { AGAINST_PATIENTS, patients } from "./patients.ts";

/** Runs a job into a folder of its own, and gives its result with every file that it wrote. */
export async function written(job) {
  const out = mkdtempSync(join(tmpdir(), "psifi-report-"));
  try {
    const result = await job(out);
    const paths = readdirSync(out, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    const files = Object.fromEntries(
      paths.map((path) => [relative(out, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]),
    );
    return { result, files, html: files["report.html"] };
  } finally {
    rmSync(out, { recursive: true });
  }
}

export const report = (inputs, options = {}) =>
  written((out) => analyze(inputs, { ...AGAINST_PATIENTS, ...options, out }));

/** In rank order. Only "dashing" writes em dashes. */
export const THREE = [
  setting("near", patients(20, { seed: 1 })),
  setting(
    "dashing",
    rewritten(patients(20, { seed: 2, words: 50 }), (text) => `Well, *never* mind — ${text}`),
  ),
  setting("wordy", patients(20, { seed: 3, words: 200 })),
];

export const MARKUP = `</script><img src=x onerror="document.title='run'"><!--`;
export const AWKWARD_NAMES = [MARKUP, "__proto__", "../x", "=cmd()", "a|b & c_d 50%", "bell\u0007 'q' \\"];

/** Settings whose names, ids, metadata and messages all look like code. */
export const AWKWARD = AWKWARD_NAMES.map((name, seed) =>
  setting(
    name,
    rewritten(patients(8, { seed }), (text) => `${MARKUP} — ${text}`).map((conversation, index) => ({
      ...conversation,
      id: `${name}${index}`,
      group: name,
    })),
  ),
);

export const transcriptsIn = (html) => JSON.parse(/id="transcripts">(.*?)<\/script>/s.exec(html)[1]);

/** What a reader with scripts off can read. */
export const textOf = (html) => html.replace(/<(script|style|svg)\b.*?<\/\1>/gs, "").replace(/<[^>]*>/g, "");
