import { decodeText } from "../../io/text.ts";
import { FaultError, invalidRecord } from "../faults.ts";
import { asText, type Fields, isFields } from "../fields.ts";
import { hasExtension, lineChunks, withOpenFile } from "../open-file.ts";
import { jsonRowChunks } from "./json.ts";

/** A batch is a few large files. A folder of thousands is not opened twice to look for one. */
const MOST_FILES = 200;

/**
 * OpenAI's and Anthropic's batches keep requests and responses in separate files, tied by `custom_id`. Where an input
 * has both, this gives those files and their lines, joined. A request that got no response carries an error.
 */
export async function joinedBatchFiles(
  files: readonly string[],
): Promise<{ paths: string[]; calls: Fields[] } | undefined> {
  const candidates = files.filter((path) => hasExtension(path, "jsonl"));
  if (candidates.length < 2 || candidates.length > MOST_FILES) return undefined;
  const [requests, responses]: string[][] = [[], []];
  for (const path of candidates) {
    const head = await withOpenFile(path, async (file) => decodeText(file.head).split("\n", 1)[0]).catch(() => "");
    if (!head.includes('"custom_id"')) continue;
    const isResponse = /"(?:response|result)": ?(?:\{|null)/.test(head);
    if (isResponse !== /"(?:messages|input|contents)":/.test(head)) (isResponse ? responses : requests).push(path);
  }
  if (requests.length === 0 || responses.length === 0) return undefined;

  const answers = await linesById(responses);
  const asked = await linesById(requests);
  const calls = [...new Set([...asked.keys(), ...answers.keys()])].map((id) => {
    const answer = answers.get(id) ?? { error: { message: "The batch has no response to this request." } };
    return { ...asked.get(id), ...answer, id };
  });
  return { paths: [...requests, ...responses], calls };
}

async function linesById(paths: readonly string[]): Promise<Map<string, Fields>> {
  const lines = new Map<string, Fields>();
  for (const path of paths) {
    await withOpenFile(path, async (file) => {
      for await (const rows of jsonRowChunks(lineChunks(file))) {
        for (const { line, value, fault } of rows) {
          if (fault) throw new FaultError(fault);
          const id = isFields(value) ? asText(value.custom_id) : "";
          if (!id || lines.has(id))
            throw invalidRecord('"custom_id" is missing or comes twice. Give each batch as an input of its own.', line);
          lines.set(id, value as Fields);
        }
      }
    });
  }
  return lines;
}
