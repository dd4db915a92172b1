import type { Spec } from "vega";
import type { default as embedChart, Result } from "vega-embed";
import type { TopLevelSpec } from "vega-lite";
import { all, element, one } from "./dom.ts";
import { fitted } from "./fit.ts";
import { chosenSeries, onHighlight } from "./highlight.ts";

const SETTLE_MS = 60;

/** Replaces a figure's still picture with a chart that fits its width and follows the tabs and the highlighting. */
export function showChart(figure: HTMLElement): void {
  const spec: TopLevelSpec = JSON.parse(one("script", figure).textContent);
  const live = one(".live", figure);
  let current: Result | undefined;
  let drawnWidth = 0;
  let queue = Promise.resolve();
  let timer = 0;

  async function draw(): Promise<void> {
    drawnWidth = figure.clientWidth;
    const holder = element("div", "");
    const legend = figure.querySelector(".legend") === null;
    const next = await embed(holder, fitted(selectedPanels(spec, figure), drawnWidth), { live: true, legend });
    next.view.addEventListener("click", (_, item) => {
      // A line or a band stands for no one turn, and a faded line is not to be picked at all.
      const isPickable = item?.datum && !["line", "area"].includes(item.mark.marktype);
      if (isPickable) figure.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: item.datum }));
    });
    current?.finalize();
    current = next;
    live.replaceChildren(holder);
    figure.classList.add("drawn");
  }
  const inTurn = (step: () => Promise<void>): void => {
    queue = queue.then(step);
  };

  new ResizeObserver(() => {
    clearTimeout(timer);
    if (figure.clientWidth !== drawnWidth) timer = window.setTimeout(() => inTurn(draw), SETTLE_MS);
  }).observe(figure);
  enableTabs(figure, () => inTurn(draw));
  enableSaving(figure, spec);
  if (spec.params?.some(({ name }) => name === "member")) document.addEventListener("member", () => inTurn(draw));
  if (!spec.params?.some(({ name }) => name === "chosen")) return;
  onHighlight(() => inTurn(async () => void (await current?.view.signal("chosen", chosenSeries()).runAsync())));
}

/** Every section has a switch for who its people are, and they move together. */
export function enableMemberSwitches(): void {
  const switches = all<HTMLSelectElement>("[data-member]");
  for (const changed of switches) {
    changed.addEventListener("change", () => {
      for (const other of switches) other.selectedIndex = changed.selectedIndex;
      document.dispatchEvent(new Event("member"));
    });
  }
}

function chosenMember(): number {
  return document.querySelector<HTMLSelectElement>("[data-member]")?.selectedIndex ?? 0;
}

function selectedPanels(spec: TopLevelSpec, figure: HTMLElement): TopLevelSpec {
  const oneOf = figure.querySelector<HTMLElement>("[aria-selected=true]")?.dataset.panels?.split(",").map(Number);
  if (!oneOf) return spec;
  const transform = [{ filter: { field: "panel", oneOf } }, ...(spec.transform ?? [])];
  return { ...spec, transform, columns: oneOf.length } as TopLevelSpec;
}

declare const vegaEmbed: typeof embedChart;

/** Sets those of the parameters that the spec has. `ast` lets Vega run under a policy that forbids `eval`. */
export function embed(
  into: HTMLElement,
  spec: TopLevelSpec,
  { live, legend }: { live: boolean; legend: boolean },
): Promise<Result> {
  const values: Record<string, unknown> = { chosen: chosenSeries(), member: chosenMember(), live };
  const copy = structuredClone(spec);
  if (live) copy.title = undefined;
  for (const parameter of copy.params ?? []) {
    if (parameter.name in values) Object.assign(parameter, { value: values[parameter.name] });
  }
  const tooltip = { disableDefaultStyle: true };
  const patch = (compiled: Spec): Spec => (legend ? compiled : { ...compiled, legends: [] });
  return vegaEmbed(into, copy, { patch, ast: true, renderer: "svg", actions: false, defaultStyle: false, tooltip });
}

const PNG_SCALE = 3;

/** Saves the chart as a paper would show it, on white and with its legend, whatever the screen. */
function enableSaving(figure: HTMLElement, spec: TopLevelSpec): void {
  const menu = one<HTMLDetailsElement>(".menu", figure);
  const summary = one("summary", menu);
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !menu.open) return;
    menu.open = false;
    summary.focus();
  });
  document.addEventListener("click", ({ target }) => {
    if (!menu.contains(target as Node)) menu.open = false;
  });
  for (const button of all("[data-save]", menu)) {
    button.addEventListener("click", async () => {
      menu.open = false;
      summary.focus();
      const [extension, href] = await fileOf(spec, button.dataset.save);
      Object.assign(element("a", ""), { href, download: `${figure.dataset.name}.${extension}` }).click();
    });
  }
}

async function fileOf(spec: TopLevelSpec, format: string | undefined): Promise<[extension: string, href: string]> {
  if (format === "Vega-Lite") return ["vl.json", URL.createObjectURL(new Blob([JSON.stringify(spec, null, 2)]))];
  const { view, finalize } = await embed(element("div", ""), spec, { live: false, legend: true });
  const href = await (format === "PNG" ? view.toImageURL("png", PNG_SCALE) : view.toImageURL("svg"));
  finalize();
  return [format === "PNG" ? "png" : "svg", href];
}

/** Calls `onSelect` whenever a click or a key selects a tab. */
function enableTabs(within: HTMLElement, onSelect: () => void): void {
  const tabs = all("[role=tab]", within);
  const select = (selected: HTMLElement): void => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === selected);
      tab.tabIndex = tab === selected ? 0 : -1;
    }
    selected.focus();
    onSelect();
  };
  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      select(tabs.at(next % tabs.length) as HTMLElement);
    });
  }
}
