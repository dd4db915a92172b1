import { asText, fieldLike, findField, isFields } from "./fields.ts";

const PARENT_FIELD = /^(?:parent|prev(?:ious)?)(?:message|msg|node|turn|utterance|item)?(?:id|uuid)?$/;
/** In a chat app a few messages answer another, and all were said. Only where every message does is this a parent. */
const REPLY_FIELD = /^(?:in)?replyto(?:message|msg)?(?:id)?$/;
const OWN_ID_FIELDS = ["messageid", "msgid", "nodeid", "id", "uuid", "utteranceid", "turnid", "itemid"];

interface Node<Item> {
  item: Item;
  speaker: string;
  parent?: Node<Item>;
  children: Node<Item>[];
}

/**
 * Where messages name their parents, regenerating a reply or editing a message forks the conversation. This keeps the
 * branch that ends in `currentId` or else in the last message. At a fork off that branch, the latest try counts.
 */
export function currentBranch<Item>(
  items: readonly Item[],
  describe: (item: Item) => { fields: unknown; speaker: string },
  currentId?: unknown,
): readonly Item[] {
  const linkOf = (fields: unknown, name: RegExp): string => (isFields(fields) ? asText(fieldLike(fields, name)) : "");
  const allReply =
    items.length > 1 && items.every((item, at) => at === 0 || linkOf(describe(item).fields, REPLY_FIELD));
  const parentOf = (fields: unknown): string => linkOf(fields, allReply ? REPLY_FIELD : PARENT_FIELD);
  if (!items.slice(-2).some((item) => parentOf(describe(item).fields))) return items;

  const byId = new Map<string, Node<Item>>();
  const described = items.map(describe);
  const nodes = items.map((item, index): Node<Item> => ({ item, speaker: described[index].speaker, children: [] }));
  for (const [index, { fields }] of described.entries()) {
    const id = isFields(fields) ? asText(findField(fields, OWN_ID_FIELDS)) : "";
    if (id && !byId.has(id)) byId.set(id, nodes[index]);
  }
  for (const [index, node] of nodes.entries()) {
    // pandas writes a column of whole numbers that has a gap in it as 1.0, 2.0.
    const id = parentOf(described[index].fields);
    node.parent = byId.get(id) ?? byId.get(id.replace(/\.0$/, ""));
    node.parent?.children.push(node);
  }

  const path = new Set<Node<Item>>();
  let end = byId.get(asText(currentId)) ?? nodes.findLast(({ children }) => children.length === 0);
  for (; end && !path.has(end); end = end.parent) path.add(end);
  const roots = nodes.filter(({ parent }) => !parent);
  // Some logs link only a reply to its question. Their many roots follow one another, and are no tries at an opening.
  const isTree = roots.length === 1 || (path.size > 2 && roots.length * 2 < nodes.length && isFork(roots));
  const abandoned = new Set<Node<Item>>();
  for (const tries of [isTree ? roots : [], ...nodes.map(({ children }) => children)].filter(isFork)) {
    const kept = tries.find((node) => path.has(node)) ?? tries.at(-1);
    for (const node of tries) if (node !== kept) abandoned.add(node);
  }
  // A set visits what is added to it on the way.
  for (const { children } of abandoned) for (const child of children) abandoned.add(child);
  const kept = nodes.filter((node) => !abandoned.has(node));
  return (kept.length === path.size ? [...path].reverse() : kept).map(({ item }) => item);
}

/** Replies by different speakers to one message are a thread, and were all said. */
function isFork(siblings: readonly { speaker: string }[]): boolean {
  return siblings.length > 1 && siblings.every(({ speaker }) => speaker === siblings[0].speaker);
}

/** For the notes: one entry for each message that `currentBranch` left out. */
export function abandonedMessages(count: number): string[] {
  return Array(count).fill("messages on abandoned branches");
}
