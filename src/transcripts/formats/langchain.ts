import { type Fields, isFields } from "../fields.ts";

/** LangChain keeps a message's fields in `data` or, from `dumpd`, in `kwargs` beside the path of its class. */
export function withoutLangChainEnvelope(message: Fields): Fields {
  if ("content" in message) return message;
  const inner = message.kwargs ?? message.data;
  if (!isFields(inner) || !("content" in inner)) return message;
  const className = Array.isArray(message.id) ? message.id.at(-1) : (message.type ?? inner.type);
  const type = typeof className === "string" ? className.replace(/Message(Chunk)?$/, "").toLowerCase() : undefined;
  const role = inner.role ?? message.role;
  return { ...message, ...inner, type, ...(role !== undefined && { role }) };
}
