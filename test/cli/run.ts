import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Runs the built command, as a user would. */
export function psifi(args, { cwd = undefined, input = "", main = MAIN } = {}) {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [main, ...args], { cwd, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.end(input);
  });
}
