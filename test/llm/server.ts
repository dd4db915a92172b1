import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";

export interface Received {
  path: string;
  headers: Record<string, string>;
  /** The request's JSON: `model`, `messages`, `input` and so on. */
  // biome-ignore lint/suspicious/noExplicitAny: whatever the client sent
  body: any;
  /** How many requests came before this one. */
  index: number;
}

/** A string is a chat reply. An object is a raw response, whose `body` is sent as JSON unless it is text or bytes. */
export type Answer =
  string | { status?: number; headers?: Record<string, string>; body?: unknown; stall?: boolean; hangUp?: boolean };

/** A chat reply with more control: `completion("", "length")`. Each counts 10 tokens in and 5 out. */
export const completion = (content, finishReason = "stop", message = {}) => ({
  body: {
    choices: [{ index: 0, message: { role: "assistant", content, ...message }, finish_reason: finishReason }],
    usage: { prompt_tokens: 10, completion_tokens: 5 },
  },
});

export const embeddings = (vectors) => ({
  body: { data: vectors.map((embedding, index) => ({ index, embedding })), usage: { prompt_tokens: vectors.length } },
});

export const httpError = (status, message = "", headers = {}) => ({ status, headers, body: { error: { message } } });

/** Gives the answers in turn, and the last from then on. */
export const inTurn =
  (...answers: Answer[]) =>
  ({ index }: Received) =>
    answers[Math.min(index, answers.length - 1)];

/** An OpenAI-compatible server on loopback that answers as `script` says. Call it in a test; it closes afterwards. */
export async function scriptedServer(script: (request: Received) => Answer | Promise<Answer>) {
  const requests: Received[] = [];
  const load = { now: 0, most: 0 };
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray().catch(() => [])).toString();
    if (!request.complete) return;
    const received = {
      path: request.url,
      headers: request.headers,
      body: text && JSON.parse(text),
      index: requests.length,
    };
    requests.push(received);
    load.most = Math.max(load.most, ++load.now);
    const answer = await script(received);
    load.now--;

    const {
      status = 200,
      headers,
      body = "",
      stall,
      hangUp,
    } = typeof answer === "string" ? completion(answer) : answer;
    if (hangUp) return response.destroy();
    const isRaw = typeof body === "string" || body instanceof Uint8Array;
    response.writeHead(status, { "content-type": isRaw ? "text/html" : "application/json", ...headers });
    if (stall) response.write('{"choices": [');
    else response.end(isRaw ? body : JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  const host = `127.0.0.1:${server.address().port}`;
  return { host, baseUrl: `http://${host}/v1`, requests, load, close };
}

/** Gives this test, and the programs that it starts, an empty cache, no key and no proxy. Returns the cache's folder. */
export function freshCache() {
  const folder = mkdtempSync(join(tmpdir(), "psifi-cache-"));
  vi.stubEnv("PSIFI_CACHE", folder);
  const settings = Object.keys(process.env).filter((name) => /^(OPENAI_.*|(https?|no)_proxy)$/i.test(name));
  for (const name of settings) vi.stubEnv(name, undefined);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  return folder;
}
