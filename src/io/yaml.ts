import { parse, YAMLError } from "yaml";
import { PsifiError } from "./errors.ts";
import { readText } from "./text.ts";

export async function readYaml(path: string): Promise<unknown> {
  const text = await readText(path);
  try {
    return parse(text, { logLevel: "error" });
  } catch (error) {
    // An alias that is unknown or expands without end is a ReferenceError.
    if (!(error instanceof YAMLError || error instanceof ReferenceError)) throw error;
    throw new PsifiError(`${path}: ${error.message.split("\n")[0].replace(/:$/, "")}.`);
  }
}
