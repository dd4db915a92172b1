import type { Citation, ShownConversation, ShownSetting } from "../viewer/shown.ts";
import { all, one } from "./dom.ts";
import { chosenSeries } from "./highlight.ts";
import { sideBySide, transcriptItems } from "./transcript.ts";

/** A conversation in the picker, with the citation that it is shown for. */
interface Stop {
  conversation: ShownConversation;
  citation?: Citation;
}

/** What the reader came to see: a finding's examples, or one turn of every conversation. */
interface Purpose {
  title?: string;
  turn?: number;
}

/** Opens the viewer from any `data-read` button, and from a click on a setting's mark in a chart. */
export function enableViewer(dialog: HTMLDialogElement): void {
  const settings: ShownSetting[] = JSON.parse(one("script", dialog).textContent);
  const [settingPicker, conversationPicker] = all<HTMLSelectElement>("select", dialog);
  const list = one(".messages", dialog);
  const showDialog = closableByBack(dialog);
  const find = (series: number, key: number | undefined): ShownConversation | undefined =>
    settings[series].conversations.find((conversation) => conversation.key === key);
  let purpose: Purpose = {};
  let stops: Stop[] = [];

  for (const { name, conversations } of settings) {
    settingPicker.add(Object.assign(new Option(name), { disabled: conversations.length === 0 }));
  }

  function choose(series: number, wanted?: Stop): void {
    stops = stopsOf(settings[series], purpose, wanted);
    settingPicker.selectedIndex = series;
    conversationPicker.replaceChildren(
      ...stops.map(
        ({ conversation: { id }, citation }) => new Option(citation && purpose.title ? `${id} (cited)` : id),
      ),
    );
    const isWanted = (stop: Stop): boolean =>
      stop.conversation === wanted?.conversation && stop.citation === wanted.citation;
    show(Math.max(0, stops.findIndex(isWanted)));
  }

  function show(index: number): void {
    const { conversation, citation } = stops[index];
    const { name, total } = settings[settingPicker.selectedIndex];
    const partner = conversation.beside && find(...conversation.beside);
    conversationPicker.selectedIndex = index;
    Object.assign(one("h2", dialog), { textContent: citation?.title ?? "", hidden: !citation });
    one(".names", dialog).textContent = `${name}: ${conversation.id}`;
    one("[role=status]", dialog).textContent = statusOf(stops, index, total, purpose);

    dialog.classList.toggle("paired", partner !== undefined);
    const items = transcriptItems(conversation, citation, dialog.dataset.other);
    if (partner && conversation.beside) {
      const left = transcriptItems(
        partner,
        partner.citations?.find(({ title }) => title === citation?.title),
        dialog.dataset.other,
      );
      list.replaceChildren(...sideBySide([settings[conversation.beside[0]].name, left], [name, items]));
    } else list.replaceChildren(...items.map(({ item }) => item));
    scrollToEvidence(list);
  }

  function open(series: number, wanted: Stop | undefined, turn?: number): void {
    if (!settings[series]?.conversations.length) return;
    purpose = { title: wanted?.citation?.title, turn };
    showDialog();
    choose(series, wanted);
    list.focus({ preventScroll: true });
  }

  const step = (by: number): void => show((conversationPicker.selectedIndex + by + stops.length) % stops.length);

  settingPicker.addEventListener("change", () => choose(settingPicker.selectedIndex));
  conversationPicker.addEventListener("change", () => step(0));
  for (const button of all("[data-step]", dialog))
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  // On the document, since a click on the dialog's plain text leaves the focus outside it.
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !dialog.open || event.altKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    step(by);
  });
  one("[data-close]", dialog).addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());

  for (const button of all("[data-read]")) {
    const [series, key, cited] = (button.dataset.read as string).split(",").map(Number);
    const conversation = find(series, key);
    const wanted = conversation && { conversation, citation: conversation.citations?.[cited] };
    button.addEventListener("click", () => open(series, wanted));
  }
  for (const button of all("[data-read-chosen]")) {
    const candidates = (): number[] => [...chosenSeries(), Number(button.dataset.readChosen), ...settings.keys()];
    const hasText = (series: number): boolean => settings[series].conversations.length > 0;
    button.addEventListener("click", () => open(candidates().find(hasText) as number, undefined));
  }
  document.addEventListener("pick", (event) => {
    const { series, turn } = (event as CustomEvent<{ series: number; turn?: number }>).detail;
    open(series, undefined, turn);
  });
}

/** The conversations that show what the reader came for, and then the others that are there whole. */
function stopsOf({ conversations }: ShownSetting, { title, turn }: Purpose, wanted: Stop | undefined): Stop[] {
  const citationsIn = ({ citations = [], messages }: ShownConversation): Citation[] => {
    const atTurn = messages.find((message) => message.patient && message.turn === turn);
    if (atTurn) return [{ title: `Turn ${turn}`, spans: [{ message: atTurn.at }] }];
    return citations.filter((citation) => citation.title === title);
  };
  const isListed = (each: ShownConversation): boolean =>
    each.messages.length === each.length || each === wanted?.conversation;
  const cited = conversations
    .filter((each) => title !== undefined || isListed(each))
    .flatMap((conversation) => citationsIn(conversation).map((citation) => ({ conversation, citation })))
    .sort((a, b) => (a.citation.order ?? 0) - (b.citation.order ?? 0));
  const rest = conversations.filter((each) => isListed(each) && citationsIn(each).length === 0);
  return [...cited, ...rest.map((conversation) => ({ conversation }))];
}

function statusOf(stops: readonly Stop[], index: number, total: number, { title }: Purpose): string {
  const examples = title ? stops.filter(({ citation }) => citation).length : 0;
  if (index < examples) return `Cited: ${index + 1} of ${examples}`;
  const sampled = stops.length < total ? `, a sample of its ${total.toLocaleString("en-US")}` : "";
  return `${index + 1} of ${stops.length}${sampled}`;
}

/** To the start of the first cited message, with a glimpse of the one before, or on to its words if it is long. */
function scrollToEvidence(list: HTMLElement): void {
  list.scrollTop = 0;
  const cited = list.querySelector("[aria-current]");
  if (!cited) return;
  const topOf = (target: Element): number => target.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const words = topOf(cited.querySelector("mark.cited") ?? cited);
  list.scrollTop = Math.max(topOf(cited) - list.clientHeight / 5, words - (list.clientHeight * 3) / 4);
}

/** Gives the open dialog an entry in the history, so that Back closes it and does not leave the report. */
function closableByBack(dialog: HTMLDialogElement): () => void {
  let entry: "none" | "added" | "leaving" = "none";
  const add = (): void => {
    if (entry !== "none" || !dialog.open) return;
    history.pushState(null, "");
    entry = "added";
  };
  dialog.addEventListener("close", () => {
    if (entry !== "added" || dialog.open) return;
    entry = "leaving";
    history.back();
  });
  window.addEventListener("popstate", () => {
    if (entry === "added") dialog.close();
    entry = "none";
    // The dialog may have been opened again while its old entry was being left.
    add();
  });
  return () => {
    if (!dialog.open) dialog.showModal();
    add();
  };
}
