import type { AnalysisResult } from "../findings/analysis.ts";
import { counted } from "../io/wording.ts";
import { escapeMarkdown, markdownTable } from "../render/markdown.ts";
import { oneLine } from "../render/printable.ts";
import {
  marginText,
  placeInColumn,
  rangeText,
  rankText,
  scoreNames,
  scoreTitle,
  standingNotes,
} from "../render/standings.ts";

type Markup = Record<"text" | "best" | "second", (text: string) => string>;

const LATEX_CHARACTERS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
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
  const { head, rows } = cellsOf(result, {
    text: escapeMarkdown,
    best: (text) => `**${text}**`,
    second: (text) => `<ins>${text}</ins>`,
  });
  return `${markdownTable(head, rows, [0, 1])}\n\n${escapeMarkdown(captionOf(result))}\n\nSignature: ${escapeMarkdown(result.signature)}\n`;
}

export function leaderboardLatex(result: AnalysisResult): string {
  const { head, rows } = cellsOf(result, {
    text: escapeLatex,
    best: (text) => `\\textbf{${text}}`,
    second: (text) => `\\underline{${text}}`,
  });
  const line = (cells: readonly string[]): string => `${cells.join(" & ")} \\\\`;
  return [
    "% Needs \\usepackage{booktabs,graphicx}.",
    `% ${oneLine(result.signature)}`,
    "\\begin{table*}",
    "\\centering",
    "\\resizebox{\\textwidth}{!}{%",
    `\\begin{tabular}{ll${"r".repeat(head.length - 2)}}`,
    ...["\\toprule", line(head), "\\midrule", ...rows.map(line), "\\bottomrule"],
    "\\end{tabular}}",
    `\\caption{${escapeLatex(captionOf(result))}}`,
    "\\label{tab:psifi}",
    "\\end{table*}\n",
  ].join("\n");
}

function cellsOf(result: AnalysisResult, markup: Markup): { head: string[]; rows: string[][] } {
  const names = scoreNames(result);
  const isMatched = result.settings.some(({ matched }) => matched);
  const head = ["Rank", "Setting", "n", ...names.map((name) => scoreTitle(name, result)), "Human range"];
  const rows = result.settings.map((setting) => {
    const { name, conversations, scores, matched } = setting;
    const scoreCells = names.map((column) => {
      const score = scores[column];
      if (score.value === null) return markup.text("–");
      return `${markup[placeInColumn(setting, column, result) ?? "text"](score.value.toFixed(1))} ${markup.text(`±${marginText(score)}`)}`;
    });
    const { human } = scores.overall;
    const last = [human ? rangeText(human) : "–", ...(isMatched ? [matched?.overall.toFixed(1) ?? "–"] : [])];
    return [
      ...[rankText(setting), name, String(conversations)].map(markup.text),
      ...scoreCells,
      ...last.map(markup.text),
    ];
  });
  return { head: isMatched ? [...head, "Matched"] : head, rows };
}

function captionOf(result: AnalysisResult): string {
  const { baseline, settings } = result;
  return [
    `Similarity to ${baseline.name} (${counted(baseline.conversations, "conversation")}), from 0 to 100, ± 1.96 bootstrap standard errors.`,
    ...(settings.length > 1 ? ["The best in a column is bold and the second underlined."] : []),
    `The human range is the 5th to 95th percentile of people's ${result.partial ? "partial mean" : "overall score"} at the same size and length.`,
    ...standingNotes(result),
  ].join(" ");
}
