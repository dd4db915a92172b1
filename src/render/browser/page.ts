import { enableMemberSwitches, showChart } from "./chart.ts";
import { all, element, one } from "./dom.ts";
import { enableHighlighting } from "./highlight.ts";
import { enableViewer } from "./viewer.ts";

type Key = number | string | null;

function enableSorting(table: HTMLTableElement): void {
  const [body] = table.tBodies;
  const rows = [...body.rows];
  const headers = rows.length > 1 ? all<HTMLTableCellElement>("th[data-sortable]", table) : [];
  for (const header of headers) {
    const button = element("button", "sort", one(".title", header));
    header.prepend(button);
    header.addEventListener("click", () => {
      const ascending = header.ariaSort ? header.ariaSort === "descending" : header.dataset.sortable === "up";
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = ascending ? "ascending" : "descending";
      const keyOf = (row: HTMLTableRowElement): Key => JSON.parse(row.cells[header.cellIndex].dataset.sort as string);
      body.append(...rows.toSorted((first, second) => compare(keyOf(first), keyOf(second), ascending ? 1 : -1)));
    });
  }
}

function compare(first: Key, second: Key, direction: number): number {
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  if (typeof first === "number") return direction * (first - Number(second));
  return direction * first.localeCompare(String(second), undefined, { numeric: true });
}

document.documentElement.classList.add("with-scripts");
for (const table of all<HTMLTableElement>("table.table")) enableSorting(table);
enableHighlighting();
enableMemberSwitches();
for (const figure of all("figure.chart")) showChart(figure);
for (const dialog of all<HTMLDialogElement>("#viewer")) enableViewer(dialog);
