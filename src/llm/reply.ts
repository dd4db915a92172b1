import type { z } from "zod";
import { jsonIn } from "../io/json.ts";
import { BadReply } from "./failure.ts";

/** The answer alone. Some chat templates open `<think>` themselves, and a reply that was cut off never closes it. */
export function withoutReasoning(reply: string): string {
  // In a reply that is all JSON, a tag is part of a quotation.
  if (jsonIn(reply) !== undefined) return reply.trim();
  const outside = reply.replace(/<(think|thinking|thought)>.*?<\/\1>/gis, "");
  const answer = outside.split(/<\/(?:think|thinking|thought)>/i).at(-1) as string;
  return answer.split(/<(?:think|thinking|thought)>/i)[0].trim();
}

/**
 * Finds the JSON in a reply, whether bare, fenced or amid prose, with its keys in lower case.
 * Of several values that fit `schema` the last is taken, since a model corrects itself as it goes.
 */
export function parseJsonReply<Value>(reply: string, schema: z.ZodType<Value>): Value {
  const values = jsonValuesIn(reply);
  if (values.length === 0) throw new BadReply("the reply held no JSON");
  const fitting = values.map((value) => schema.safeParse(value)).findLast((result) => result.success);
  if (!fitting) throw new BadReply("the reply's JSON was not in the form asked for");
  return fitting.data;
}

/** The outermost bracketed spans that are valid JSON. */
function jsonValuesIn(text: string): unknown[] {
  const open: number[] = [];
  const spans: [start: number, end: number][] = [];
  for (const { 0: token, index } of text.matchAll(/"(?<=[[{,:]\s*")(?:[^"\\\n]|\\.)*"|[[\]{}]/g)) {
    if (token === "{" || token === "[") open.push(index);
    else if ((token === "}" || token === "]") && open.length > 0) {
      const start = open.pop() as number;
      while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
      spans.push([start, index + 1]);
    }
  }
  const values = spans.map(([start, end]) => jsonIn(text.slice(start, end), lowerCaseKeys));
  return values.filter((value) => value !== undefined);
}

function lowerCaseKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toLowerCase(), item]));
}
