import { all } from "./dom.ts";

const chosen = new Set<number>();
const listeners: (() => void)[] = [];

export function chosenSeries(): number[] {
  return [...chosen];
}

export function onHighlight(listener: () => void): void {
  listeners.push(listener);
}

/** A click on anything with `data-series` turns that series on or off everywhere. */
export function enableHighlighting(): void {
  const controls = all("[data-series]");
  for (const control of controls) {
    control.addEventListener("click", () => {
      const series = Number(control.dataset.series);
      if (!chosen.delete(series)) chosen.add(series);
      show(controls);
    });
  }
  for (const button of all("[data-clear]")) {
    button.addEventListener("click", () => {
      chosen.clear();
      show(controls);
    });
  }
  show(controls);
}

function show(controls: readonly HTMLElement[]): void {
  document.body.classList.toggle("highlighting", chosen.size > 0);
  for (const control of controls) {
    const isChosen = chosen.has(Number(control.dataset.series));
    control.classList.toggle("chosen", isChosen);
    (control.querySelector("button") ?? control).ariaPressed = String(isChosen);
  }
  for (const listener of listeners) listener();
}
