import type { AnalysisResult, SettingResult } from "../findings/analysis.ts";
import { counted, listed } from "../io/wording.ts";
import { escapeMarkdown, markdownTable } from "../render/markdown.ts";
import { pText, signed } from "../render/numbers.ts";
import { oneLine } from "../render/printable.ts";
import {
  marginText,
  NOT_TRUSTED,
  otherOveralls,
  outsidersOf,
  pairVerdict,
  pairwiseNote,
  placeInColumn,
  rangeText,
  rankText,
  scoreNames,
  scoreTitle,
  standingNotes,
} from "../render/standings.ts";

type Markup = Record<"text" | "best" | "second", (text: string) => string>;

/** It is left out where no setting has a cell. */
type OptionalColumn = [title: string, cell: (setting: SettingResult) => string | false | undefined];

const MARK_COLUMNS: OptionalColumn[] = [
  ["Matched", ({ matched }) => matched?.overall.toFixed(1)],
  ["Elsewhere", ({ elsewhere }) => elsewhere.low !== null && rangeText(elsewhere)],
];
const PANEL_COLUMNS: OptionalColumn[] = [
  ["Nearest", ({ nearest }) => nearest],
  ["Others", otherOveralls],
];
const PANEL_CAPTION =
  "Nearest names the people that a setting is scored against, and Others gives its score against the rest.";

const LATEX_CHARACTERS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "$\\sim$",
  "^": "\\textasciicircum{}",
  "|": "\\textbar{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "±": "$\\pm$",
  "–": "--",
};

export function escapeLatex(text: string): string {
  return oneLine(text).replace(/[\\~^|<>±–&%$#_{}]/g, (character) => LATEX_CHARACTERS[character] ?? `\\${character}`);
}

export function leaderboardMarkdown(result: AnalysisResult): string {
  const markup: Markup = {
    text: escapeMarkdown,
    best: (text) => `**${text}**`,
    second: (text) => `<ins>${text}</ins>`,
  };
  const hasPanel = result.baselines.length > 1;
  const { head, rows } = cellsOf(result, markup, [...MARK_COLUMNS, ...(hasPanel ? PANEL_COLUMNS : [])]);
  const caption = escapeMarkdown(captionOf(result) + (hasPanel ? ` ${PANEL_CAPTION}` : ""));
  return `${markdownTable(head, rows, [0, 1])}\n\n${caption}\n\nSignature: ${escapeMarkdown(result.signature)}\n`;
}

export function leaderboardLatex(result: AnalysisResult): string {
  const markup: Markup = {
    text: escapeLatex,
    best: (text) => `\\textbf{${text}}`,
    second: (text) => `\\underline{${text}}`,
  };
  const { head, rows } = cellsOf(result, markup, MARK_COLUMNS);
  const alignment = `ll${"r".repeat(head.length - 2)}`;
  const table = latexTable(alignment, head, rows, captionOf(result), "psifi");
  return latexPreamble(result) + table + (result.baselines.length > 1 ? `\n${panelLatex(result)}` : "");
}

/** In the leaderboard these columns would shrink it past reading. */
function panelLatex(result: AnalysisResult): string {
  const head = ["Setting", scoreTitle("overall", result), ...PANEL_COLUMNS.map(([title]) => title)];
  const rows = result.settings.map((setting) => {
    const cells = [setting.scores.overall.value?.toFixed(1), ...PANEL_COLUMNS.map(([, cell]) => cell(setting))];
    return [setting.name, ...cells].map((cell) => escapeLatex(cell || "–"));
  });
  return latexTable("lrll", head, rows, PANEL_CAPTION, "psifi-panel");
}

/** A float cannot run over a page. */
const ROWS_A_PAGE = 36;

export function pairwiseLatex(result: AnalysisResult): string {
  const head = ["First", "Second", "Difference", "95\\% interval", "$p$", "Verdict"];
  const rows = result.pairwise.map((pair) => [
    ...[pair.first, pair.second].map(escapeLatex),
    ...[`$${signed(pair.difference)}$`, `$${signed(pair.low)}$ to $${signed(pair.high)}$`, `$${pText(pair.p)}$`],
    pairVerdict(pair, result),
  ]);
  const tables = Array.from({ length: Math.ceil(rows.length / ROWS_A_PAGE) }, (_, page) => {
    const caption = page > 0 ? "Differences between settings, continued." : pairwiseNote(result);
    const own = rows.slice(page * ROWS_A_PAGE, (page + 1) * ROWS_A_PAGE);
    return latexTable("llrrrl", head, own, caption, `psifi-pairwise${page > 0 ? `-${page + 1}` : ""}`);
  });
  return latexPreamble(result) + tables.join("\n");
}

function latexPreamble({ signature }: AnalysisResult): string {
  return `% Needs \\usepackage{booktabs,graphicx}.\n% ${oneLine(signature)}\n`;
}

/** The cells are LaTeX already. A table wider than the text is shrunk to fit. */
function latexTable(alignment: string, head: string[], rows: string[][], caption: string, label: string): string {
  // A row that opens with [ or * would be read as part of the line break before it.
  const line = (cells: readonly string[]): string => `${cells.join(" & ").replace(/^[[*]/, "{$&}")} \\\\`;
  return [
    "\\begin{table*}",
    "\\centering",
    "\\setlength{\\tabcolsep}{4pt}",
    "\\resizebox{\\ifdim\\width>\\textwidth\\textwidth\\else\\width\\fi}{!}{%",
    `\\begin{tabular}{${alignment}}`,
    ...["\\toprule", line(head), "\\midrule", ...rows.map(line), "\\bottomrule"],
    "\\end{tabular}}",
    `\\caption{${escapeLatex(caption)}}`,
    `\\label{tab:${label}}`,
    "\\end{table*}\n",
  ].join("\n");
}

function cellsOf(
  result: AnalysisResult,
  markup: Markup,
  optional: readonly OptionalColumn[],
): { head: string[]; rows: string[][] } {
  const { settings } = result;
  const names = scoreNames(result);
  const extras = optional.filter(([, cell]) => settings.some(cell));
  const head = ["Rank", "Setting", "n", ...names.map((name) => scoreTitle(name, result)), "Human range"];
  const rows = settings.map((setting) => {
    const { name, conversations, scores, untrusted } = setting;
    const scoreCells = names.map((column) => {
      const score = scores[column];
      if (score.value === null) return markup.text("–");
      return `${markup[placeInColumn(setting, column, result) ?? "text"](score.value.toFixed(1))} ${markup.text(`±${marginText(score)}`)}`;
    });
    const { human } = scores.overall;
    const last = [human ? rangeText(human) : "–", ...extras.map(([, cell]) => cell(setting) || "–")];
    return [
      ...[rankText(setting), untrusted ? `${name} (${NOT_TRUSTED})` : name, String(conversations)].map(markup.text),
      ...scoreCells,
      ...last.map(markup.text),
    ];
  });
  return { head: [...head, ...extras.map(([title]) => title)], rows };
}

function captionOf(result: AnalysisResult): string {
  const { baselines, settings } = result;
  const people = baselines.map(({ name, conversations }) => `${name} (${counted(conversations, "conversation")})`);
  return [
    `Similarity to ${people.length > 1 ? "the nearest of " : ""}${listed(people)}, from 0 to 100, ± 1.96 bootstrap standard errors.`,
    settings.length > 1 && "The best in a column is bold and the second underlined.",
    `The human range is the 5th to 95th percentile of people's ${result.partial ? "partial mean" : "overall score"} at the same size and length.`,
    outsidersOf(result).length > 0 &&
      "Elsewhere is the lowest and highest score of real people from outside the baseline.",
    ...standingNotes(result),
  ]
    .filter(Boolean)
    .join(" ");
}
