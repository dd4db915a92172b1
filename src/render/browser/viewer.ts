import { counted } from "../../io/wording.ts";
import type { ShownMessage, ShownSetting } from "../viewer/viewer.tsx";
import { all, element, one } from "./dom.ts";
import { chosenSeries } from "./highlight.ts";

/** Opens the viewer from any `data-read` button, and from a click on a setting's mark in a chart. */
export function enableViewer(dialog: HTMLDialogElement): void {
  const settings: ShownSetting[] = JSON.parse(one("script", dialog).textContent);
  const [settingPicker, conversationPicker] = all<HTMLSelectElement>("select", dialog);
  const list = one(".messages", dialog);
  let wantedTurn: number | undefined;

  for (const { name, conversations } of settings) {
    settingPicker.add(Object.assign(new Option(name), { disabled: conversations.length === 0 }));
  }

  function show(series: number, index: number): void {
    const { conversations, total } = settings[series];
    const { messages, turnsLeftOut } = conversations[index];
    settingPicker.selectedIndex = series;
    conversationPicker.replaceChildren(
      ...conversations.map(({ id, cited }) => new Option(cited ? `${id} (cited)` : id)),
    );
    conversationPicker.selectedIndex = index;
    const sampled = conversations.length < total ? `, a sample of its ${total.toLocaleString("en-US")}` : "";
    one("[role=status]", dialog).textContent = `${index + 1} of ${conversations.length}${sampled}`;

    list.replaceChildren(...messages.map(messageItem));
    if (turnsLeftOut > 0) list.append(element("li", "muted", `${counted(turnsLeftOut, "later turn")} not shown.`));
    list.scrollTop = 0;
    const wanted = wantedTurn && list.children[messages.findIndex(({ turn }) => turn === wantedTurn)];
    if (!wanted) return;
    wanted.ariaCurrent = "true";
    wanted.scrollIntoView({ block: "center" });
  }

  function open(series: number, index?: number, turn?: number): void {
    const conversations = settings[series]?.conversations ?? [];
    if (conversations.length === 0) return;
    const reaching = conversations.findIndex(({ messages }) => messages.some((message) => message.turn === turn));
    wantedTurn = turn;
    dialog.showModal();
    show(series, index ?? Math.max(0, reaching));
    list.focus({ preventScroll: true });
  }

  function step(by: number): void {
    const { length } = conversationPicker;
    show(settingPicker.selectedIndex, (conversationPicker.selectedIndex + by + length) % length);
  }

  settingPicker.addEventListener("change", () => show(settingPicker.selectedIndex, 0));
  conversationPicker.addEventListener("change", () => step(0));
  for (const button of all("[data-step]", dialog))
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  list.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") step(key === "ArrowLeft" ? -1 : 1);
  });
  one("[data-close]", dialog).addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());

  for (const button of all("[data-read]")) {
    const [series, index, turn] = (button.dataset.read as string).split(",").map(Number);
    button.addEventListener("click", () => open(series, index, turn));
  }
  const hasText = (series: number): boolean => settings[series].conversations.length > 0;
  for (const button of all("[data-read-chosen]")) {
    button.addEventListener("click", () => open([...chosenSeries(), ...settings.keys()].find(hasText) as number));
  }
  document.addEventListener("pick", (event) => {
    const { series, turn } = (event as CustomEvent<{ series: number; turn?: number }>).detail;
    open(series, undefined, turn);
  });
}

function messageItem({ text, turn, labels = [], marks = [] }: ShownMessage): HTMLElement {
  const body = element("p", "");
  let done = 0;
  for (const [start, end, kind] of marks) {
    // Where kinds overlap, the later one keeps what is left of it.
    if (end <= done) continue;
    body.append(text.slice(done, start), element("mark", kind, text.slice(Math.max(start, done), end)));
    done = end;
  }
  body.append(text.slice(done));
  const speaker = element(
    "small",
    "",
    turn ? `Patient, turn ${turn}` : "Therapist",
    ...labels.map((label) => element("span", "label", label)),
  );
  return element("li", turn ? "patient" : "therapist", speaker, body);
}
