import { listed } from "../io/wording.ts";
import type { ServerComplaint } from "./complaint.ts";

export type RequestFields = Record<string, unknown>;

/** The fields that a run can do without, and how servers name them in a complaint. */
const DISPENSABLE = {
  response_format:
    /response[_ ]format|json[_ ](schema|object|mode)|format\.schema|structured output|grammar|union types/i,
  temperature: /temperature/i,
  max_tokens: /max_tokens/i,
  max_completion_tokens: /max_completion_tokens/i,
};

/** Learns from a server's complaints which request fields it takes, and in what form. */
export class AcceptedParameters {
  /** Fields that are left out from now on. */
  readonly dropped: string[] = [];
  #renamesTokenLimit = false;
  #takesBounds = true;

  /** `wanted` as this server takes it. A field that is null is left out. */
  fit(wanted: RequestFields): RequestFields {
    const fields = { ...wanted };
    if (this.#renamesTokenLimit || fields.max_completion_tokens) {
      fields.max_completion_tokens ??= fields.max_tokens;
      fields.max_tokens = null;
    }
    if (!this.#takesBounds) fields.response_format &&= withoutBounds(fields.response_format);
    return Object.fromEntries(
      Object.entries(fields).filter(([name, value]) => value != null && !this.dropped.includes(name)),
    );
  }

  /** Returns whether the complaint is about a field that the next request will send otherwise. */
  learnFrom({ status, param, message }: ServerComplaint, sent: RequestFields): boolean {
    if (status !== 400 && status !== 422) return false;
    const named = `${param} ${message}`;
    const [name] = Object.entries(DISPENSABLE).find(([field, pattern]) => field in sent && pattern.test(named)) ?? [];
    if (name === "response_format") this.loosenFormat(sent);
    // OpenAI's reasoning models want the same limit under another name.
    else if (name === "max_tokens" && DISPENSABLE.max_completion_tokens.test(named)) this.#renamesTokenLimit = true;
    else if (name) this.#drop(name);
    return name !== undefined;
  }

  /** Goes from a JSON schema to one without bounds, and from there to none. Replies are checked on arrival anyway. */
  loosenFormat({ response_format: format }: RequestFields): void {
    if (JSON.stringify(withoutBounds(format)) === JSON.stringify(format)) this.#drop("response_format");
    else this.#takesBounds = false;
  }

  warnings(model: string): string[] {
    if (this.dropped.length === 0) return [];
    return [`The server rejected ${listed(this.dropped)} for ${model}, so its own defaults applied.`];
  }

  #drop(name: string): void {
    if (!this.dropped.includes(name)) this.dropped.push(name);
  }
}

export function tokenLimitIn(fields: RequestFields): number | undefined {
  const limit = fields.max_completion_tokens ?? fields.max_tokens;
  return typeof limit === "number" ? limit : undefined;
}

/** Sets the limit on a reply's length under the name that `fields` uses for it, or with null removes it. */
export function withTokenLimit(fields: RequestFields, limit: number | null): RequestFields {
  return { ...fields, max_tokens: limit, max_completion_tokens: fields.max_completion_tokens ? limit : null };
}

/** Anthropic refuses a schema that bounds a number. */
function withoutBounds(format: unknown): unknown {
  const isBound = (key: string, value: unknown): boolean => /^(min|max)imum$/.test(key) && typeof value === "number";
  return JSON.parse(JSON.stringify(format, (key, value) => (isBound(key, value) ? undefined : value)));
}
