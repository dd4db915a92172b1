/** Which files in a report's folder are psifi's own, and so may be replaced or removed. */

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startOfFile } from "../io/atomic.ts";
import { jsonIn } from "../io/json.ts";

/** Lists what the last run wrote in a folder, with each file's SHA-256. A file that was edited since is the user's. */
export const MANIFEST = ".psifi-files.json";

export interface OwnFiles {
  /** The command that wrote them. */
  command?: string;
  /** Relative to the folder. */
  names: string[];
}

export function manifestOf(command: string, files: readonly (readonly [name: string, content: string])[]): string {
  const hashes = Object.fromEntries(files.map(([name, content]) => [name, sha256(content)]));
  return `${JSON.stringify({ kind: "folder", schema: 1, command, files: hashes }, null, 2)}\n`;
}

export function ownFilesIn(folder: string): OwnFiles {
  const path = join(folder, MANIFEST);
  if (!existsSync(path)) return unlistedFilesIn(folder);
  const { command, files } = Object(jsonIn(readFileSync(path, "utf8")));
  const names = Object.keys(Object(files)).filter((name) => {
    // A folder may come from someone else, and its list must not reach outside it.
    const isInside = !name.split(/[\\/]/).includes("..");
    const file = join(folder, name);
    return isInside && startOfFile(file) !== undefined && sha256(readFileSync(file)) === files[name];
  });
  return { command, names };
}

const CHART_FILES: readonly string[] =
  "nep valence emotion diversity length length-by-turn length-rhythm markers overlap"
    .split(" ")
    .flatMap((name) => [`charts/${name}.svg`, `charts/${name}.vl.json`]);

/** What the reports of `analyze` and `check` have in common. */
export const REPORT_FILES: readonly string[] = [
  "report.html",
  "result.json",
  "turns.csv",
  "conversations.csv",
  ...CHART_FILES,
];

/** Version 0.1.0 kept no list, so its files are known by how they begin. */
const BEGINNINGS: Record<string, RegExp> = {
  "result.json": /^\{\s+"kind": "(analysis|check|judgement)",\s+"(schema|passed)"/,
  "report.html": /^<!doctype html>\s+<html lang="en">.+content="default-src 'none'; script-src 'sha256-/s,
  "leaderboard.csv": /^rank,setting,conversations,patient_turns,/,
  "leaderboard.md": /^\| Rank \| Setting \| n \|/,
  "leaderboard.tex": /^% Needs \\usepackage\{booktabs,graphicx\}\./,
  "methods.md": /^## Methods\s+We compared [\d,]+ simulator setting/,
  "slices.csv": /^setting,field,value,conversations,overall,/,
  "turns.csv": /^population,name,turn,conversations,words_per_message,/,
  "conversations.csv": /^setting,conversation,profile,all_turns,all_words,/,
  "changes.csv": /^figure,old,new,change,change_low,/,
  "scores.csv": /^setting,by,slice,conversations,score,/,
  "differences.csv": /^from,to,vignettes,score,/,
  "ratings.csv": /^conversation,dimension,criterion,item,rater,label,turn\s/,
  ...Object.fromEntries(CHART_FILES.map((name) => [name, /^<svg [^>]+ class="marks"|^\{"\$schema":"https:..vega\./])),
};

const COMMAND_OF_KIND: Record<string, string> = { analysis: "analyze", check: "check", judgement: "judge" };

function unlistedFilesIn(folder: string): OwnFiles {
  const match = (name: string): RegExpExecArray | null => BEGINNINGS[name].exec(startOfFile(join(folder, name)) ?? "");
  const kind = match("result.json")?.[1];
  // Without its result beside it, a table that looks like psifi's is a copy that someone chose to keep.
  return kind ? { command: COMMAND_OF_KIND[kind], names: Object.keys(BEGINNINGS).filter(match) } : { names: [] };
}

function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}
