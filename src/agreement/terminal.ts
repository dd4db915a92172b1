import { counted, listed } from "../io/wording.ts";
import { fixed } from "../render/numbers.ts";
import { oneLine } from "../render/printable.ts";
import { terminalTable } from "../render/terminal.ts";
import type { Estimate } from "../stats/bootstrap.ts";
import type { AgreementResult } from "./agreement.ts";
import type { AgreementComparison, AgreementFigures } from "./comparisons.ts";

const FIGURES = [
  ["exactAgreement", "Exact agreement", percentage],
  ["majorityRate", "Majority-class rate", percentage],
  ["cohenKappa", "Cohen's kappa", coefficient],
  ["fleissKappa", "Fleiss' kappa", coefficient],
  ["krippendorffAlpha", "Krippendorff's alpha", coefficient],
  ["gwetAc1", "Gwet's AC1", coefficient],
] as const;

const MOST_MATRIX_COLUMNS = 12;

export function renderAgreement({ comparisons, resamples }: AgreementResult): string {
  const sections = comparisons
    .filter(({ group }) => group === null)
    .flatMap((whole) => {
      const groups = comparisons.filter(
        ({ label, part, group }) => label === whole.label && part === whole.part && group !== null,
      );
      return [heading(whole), figureTable(whole), confusionTable(whole), pairTable(whole), groupTable(groups)];
    });
  const footer = `In brackets: 95% intervals from ${counted(resamples, "bootstrap resample")}.`;
  return [...sections.filter(Boolean), footer].join("\n\n");
}

function heading({ label, part, items, raters, ratedOnce, resampled, judge }: AgreementComparison): string {
  const within = resampled.unit === "conversation" ? ` in ${counted(resampled.count, "conversation")}` : "";
  const who = raters.length > 0 ? `, rated by ${listed(raters, "and", 10)}` : "";
  const lines = [`${label}${part === "all" ? "" : `, ${part} part`}: ${counted(items, "item")}${within}${who}`];
  if (ratedOnce > 0) lines.push(`Left out: ${counted(ratedOnce, "item")} with one rating.`);
  if (judge?.ties) lines.push(`Left out of the consensus: ${counted(judge.ties, "tied item")}.`);
  return lines.map(oneLine).join("\n");
}

function figureTable({ judge, ...all }: AgreementComparison): string {
  const columns: [string, AgreementFigures][] = judge
    ? [
        [`${judge.name} v. consensus`, judge.consensus],
        [`${judge.name} v. each rater`, judge.individuals],
        ["among the others", judge.others],
      ]
    : [["", all]];
  const rows = FIGURES.map(([key, title, format]) => [
    title,
    ...columns.map(([, figures]) => shown(figures[key], format)),
  ]);
  const table = terminalTable(["", ...columns.map(([title]) => title)], rows, [0, 1, 2, 3]).replace(/^\n/, "");
  const reasons = columns.flatMap(([, figures]) => FIGURES.flatMap(([key]) => figures[key].reason ?? []));
  return [table, ...[...new Set(reasons)].map((reason) => `n/a: ${reason}.`)].join("\n");
}

function confusionTable(comparison: AgreementComparison): string {
  const { classes, rows, columns, counts } = (comparison.judge?.consensus ?? comparison).confusion;
  if (classes.length === 0) return "";
  const title = rows === null ? "Pairs of ratings of one item, each way round" : `Rows: ${rows}. Columns: ${columns}`;
  return matrix(title, classes, (row, column) => String(counts[row][column]));
}

function pairTable({ raters, pairs }: AgreementComparison): string {
  if (raters.length <= 2 || pairs === null) return "";
  return matrix("Cohen's kappa of each two raters", raters, (row, column) => {
    const pair = pairs.find(({ raters: [one, other] }) => one === raters[column] && other === raters[row]);
    return pair === undefined ? "" : pair.cohenKappa.value === null ? "n/a" : coefficient(pair.cohenKappa.value);
  });
}

function groupTable(groups: readonly AgreementComparison[]): string {
  if (groups.length === 0) return "";
  const { judge } = groups[0];
  const rows = groups.map((comparison) => {
    const { items, exactAgreement, majorityRate, krippendorffAlpha } = comparison.judge?.consensus ?? comparison;
    const rates = [shown(exactAgreement, percentage), shown(majorityRate, percentage)];
    return [comparison.group as string, String(items), ...rates, shown(krippendorffAlpha, coefficient)];
  });
  const head = [judge ? `${judge.name} v. consensus` : "", "Items", "Exact", "Majority class", "Krippendorff's alpha"];
  return terminalTable(head, rows, [0, 2, 3, 4]);
}

/** Names too long to head a column are numbered. */
function matrix(title: string, names: readonly string[], cell: (row: number, column: number) => string): string {
  if (names.length > MOST_MATRIX_COLUMNS) return oneLine(`${title}: too many to show; see --json.`);
  const isWide = names.join("  ").length > 60;
  const rows = names.map((name, row) => [
    isWide ? `(${row + 1}) ${name}` : name,
    ...names.map((_, column) => cell(row, column)),
  ]);
  const head = names.map((name, column) => (isWide ? `(${column + 1})` : name));
  return `${oneLine(title)}\n${terminalTable(["", ...head], rows)}`;
}

function shown({ value, low, high }: Estimate, format: (value: number) => string): string {
  if (value === null) return "n/a";
  return `${format(value)} (${low === null || high === null ? "n/a" : `${format(low)} to ${format(high)}`})`;
}

function percentage(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function coefficient(value: number): string {
  return fixed(value, 3);
}
