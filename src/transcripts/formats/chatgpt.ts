import type { ShapedRecord } from "../batch.ts";
import { abandonedMessages, currentBranch } from "../branches.ts";
import { type Fields, fieldAt, isFields } from "../fields.ts";
import { silentKind } from "../speech.ts";

/** ChatGPT writes a citation between private-use characters. */
const CITATION = /\ue200[^\ue200\ue201]*\ue201/g;

/** A conversation in ChatGPT's `conversations.json`: a tree of nodes in `mapping`, of which `current_node` is shown. */
export function chatGptShape({ mapping, current_node }: Fields): ShapedRecord | undefined {
  if (!isFields(mapping)) return undefined;
  const nodes = Object.entries(mapping).flatMap(([id, node]) => (isFields(node) ? [{ ...node, id } as Fields] : []));
  if (!nodes.some((node) => "message" in node && "children" in node)) return undefined;
  const read: ShapedRecord["read"] = () => {
    // Any two children of a node are two tries, even if one begins with a tool.
    const branch = currentBranch(nodes, (fields) => ({ fields, speaker: "" }), current_node);
    return {
      why: 'a tree of messages in "mapping", read along the branch that was shown last',
      messages: branch.flatMap(({ message }) => (isFields(message) ? [chatGptMessage(message)] : [])),
      dropped: abandonedMessages(nodes.length - branch.length),
    };
  };
  return { format: "ChatGPT", used: ["mapping"], read };
}

function chatGptMessage(message: Fields): Fields {
  const type = fieldAt(message, "content.content_type");
  const parts = fieldAt(message, "content.parts");
  if (fieldAt(message, "metadata.is_visually_hidden_from_conversation")) return { role: "system" };
  if (silentKind(type) === "reasoning blocks") return { role: "reasoning" };
  if ((message.recipient ?? "all") !== "all" || !Array.isArray(parts)) return { role: "tool" };
  const content = parts.map((part) => (typeof part === "string" ? part.replace(CITATION, "") : part));
  return { role: fieldAt(message, "author.role"), content };
}
