import type { Dispatcher } from "undici";
import { PsifiError } from "../io/errors.ts";

const VARIABLES = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"];

/** By the proxies that they use, so that connections are kept between requests. */
const agents = new Map<string, Dispatcher>();

/** The name of an environment variable that sets a proxy, if one does. */
export function proxyVariable(): string | undefined {
  return VARIABLES.find((name) => process.env[name]);
}

/** A `fetch` that follows `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, which Node 20's own ignores. */
export async function proxyAwareFetch(): Promise<(url: URL | string, init: RequestInit) => Promise<Response>> {
  if (!proxyVariable()) return fetch;
  const malformed = VARIABLES.find((name) => process.env[name] && !isProxyAddress(process.env[name]));
  // The address is not repeated, since it may hold a password.
  if (malformed) throw new PsifiError(`${malformed} must be an address such as http://proxy.example.org:3128.`);

  const undici = await import("undici");
  const proxies = VARIABLES.map((name) => process.env[name]).join(" ");
  // Many proxies open tunnels to port 443 alone, so plain HTTP is forwarded instead.
  const dispatcher = agents.get(proxies) ?? new undici.EnvHttpProxyAgent({ proxyTunnel: false });
  agents.set(proxies, dispatcher);
  return (url, init) => undici.fetch(url, { ...(init as object), dispatcher }) as Promise<Response>;
}

/** Why a `fetch` failed, such as ECONNREFUSED, from the innermost of its nested errors. */
export function fetchFault(error: NodeJS.ErrnoException): string {
  if (error.cause instanceof Error) return fetchFault(error.cause);
  // A proxy's refusal to open a tunnel comes as an abort, with the status in its message.
  return typeof error.code === "string" && error.code !== "UND_ERR_ABORTED" ? error.code : error.message;
}

function isProxyAddress(address: string): boolean {
  return /^(https?|socks5?):\/\//i.test(address) && URL.canParse(address);
}
