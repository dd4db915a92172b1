import { PsifiError } from "../io/errors.ts";

/** A model on an OpenAI-compatible server. */
export interface LlmOptions {
  model?: string;
  /** Default: `OPENAI_BASE_URL`, or OpenAI. */
  baseUrl?: string;
  /** The key itself; empty to send none. Default: the value of `apiKeyVariable`. */
  apiKey?: string;
  /** The environment variable that holds the key. Default: `OPENAI_API_KEY`, which a local server may leave unset. */
  apiKeyVariable?: string;
  /** Calls in flight at once. Default: 8. */
  concurrency?: number;
  /** Seconds that one call may take, body included. Default: 120. */
  timeout?: number;
  /** Further fields of every request, such as `temperature`. They win over psifi's own, and null leaves one out. */
  parameters?: Record<string, unknown>;
  /** Further HTTP headers, such as Azure's `api-key`. They enter no name, cache key or result. */
  headers?: Record<string, string>;
}

const OPENAI = new URL("https://api.openai.com/v1");
const DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY";

export function modelOf({ model }: LlmOptions): string {
  if (model?.trim()) return model.trim();
  throw new PsifiError("Name the model to ask, with --model NAME. For a server other than OpenAI, add --base-url URL.");
}

/** The server's root, such as `http://localhost:8000/v1`, however it was typed. */
export function baseUrlOf({ baseUrl }: LlmOptions): URL {
  const typed = baseUrl ?? (process.env.OPENAI_BASE_URL || OPENAI.href);
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  // The address is not repeated in these messages, since it may hold a secret.
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new PsifiError("The base URL must start with http:// or https://, as in http://localhost:8000/v1.");
  }
  if (url.username || url.password) {
    throw new PsifiError("The base URL holds a user name or password. Put the key in an environment variable instead.");
  }
  url.pathname = url.pathname.replace(/(\/chat\/completions|\/embeddings)?\/*$/, "");
  return url;
}

export function keyVariableOf({ apiKeyVariable }: LlmOptions): string {
  return apiKeyVariable ?? DEFAULT_KEY_VARIABLE;
}

/** The key to send, or "" for none. Only the variable that the endpoint names is ever read. */
export function keyOf(options: LlmOptions): string {
  const variable = keyVariableOf(options);
  if (!/^[A-Z_][A-Z\d_]*$/i.test(variable)) {
    throw new PsifiError("Give the name of the variable that holds the key, such as OPENAI_API_KEY, and not the key.");
  }
  const key = (options.apiKey ?? process.env[variable] ?? "").trim();
  if (!/^[!-~]*$/.test(key)) throw new PsifiError(`The key in ${variable} holds a space or a character outside ASCII.`);
  if (key) return key;
  if (options.apiKey === undefined && options.apiKeyVariable !== undefined) {
    throw new PsifiError(`${variable} is not set. It should hold the key for ${baseUrlOf(options).host}.`);
  }
  if (baseUrlOf(options).host === OPENAI.host) {
    throw new PsifiError(`${variable} is not set. Set it to use OpenAI, or name another server with --base-url.`);
  }
  return "";
}

/** The headers of every request. One that carries a key takes the place of `OPENAI_API_KEY`, which is then not sent. */
export function requestHeadersOf(options: LlmOptions): Record<string, string> {
  const own = Object.entries(options.headers ?? {}).map(([name, value]) => {
    // Neither is repeated in the message, since a mistyped header may hold the key in either.
    if (!/^[\w-]+$/.test(name) || typeof value !== "string" || !/^[ -~]+$/.test(value.trim())) {
      throw new PsifiError("A header needs a name such as api-key, and a value in plain ASCII that is not empty.");
    }
    return [name.toLowerCase(), value.trim()];
  });
  const isKeyNamed = options.apiKey !== undefined || options.apiKeyVariable !== undefined;
  const key = keyHeaderOf(options) && !isKeyNamed ? "" : keyOf(options);
  return {
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
    ...Object.fromEntries(own),
  };
}

/** The name of the user's own header that carries a key, if there is one. */
export function keyHeaderOf({ headers = {} }: LlmOptions): string | undefined {
  return Object.keys(headers).find((name) => /^(authorization|(x-|x-goog-)?api-key)$/i.test(name));
}
