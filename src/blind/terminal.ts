import { counted, sentence } from "../io/wording.ts";
import { estimateText, fixed, plain } from "../render/numbers.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import type { Estimate } from "../stats/bootstrap.ts";
import type { BlindStudy } from "./blind.ts";
import type { BlindResults } from "./results.ts";

const nameOf = ({ name, people }: { name: string; people: boolean }): string => (people ? `people: ${name}` : name);

export function renderBlindStudy({ sources, excerpts, turns, page, key }: BlindStudy, columns?: number): string {
  const each = `${counted(excerpts / sources.length, "excerpt")} of ${counted(turns, "patient turn")}`;
  return [
    wrap(`${each} from each of: ${sources.map(nameOf).join(", ")}.`, "", columns),
    "",
    `Send to each rater:  ${page}`,
    `Keep to yourself:    ${key}`,
    `When they answer:    psifi blind ANSWERS... --key ${key}`,
  ].join("\n");
}

export function renderBlindResults(result: BlindResults, columns?: number): string {
  const { sources, raters, agreement, rankCorrelation } = result;
  const rows = sources.map((source) => [
    nameOf(source),
    String(source.excerpts),
    estimateText(source.realism),
    estimateText(source.takenForPerson, (share) => `${Math.round(100 * share)}%`),
    source.score === null ? "-" : plain(source.score),
  ]);
  const coefficient = (estimate: Estimate): string =>
    [
      estimate.value !== null && estimateText(estimate, (value) => fixed(value, 2)),
      estimate.reason && `(${estimate.value === null ? "none" : "no interval"}: ${estimate.reason})`,
    ]
      .filter(Boolean)
      .join(" ");
  const lines = [
    ...sources.flatMap((source) => (source.realism.reason ? `${nameOf(source)}: ${source.realism.reason}.` : [])),
    `The raters' agreement on realism, as Krippendorff's alpha: ${coefficient(agreement.realism)}`,
    `Their agreement on person or simulation: ${coefficient(agreement.guess)}`,
    `Rank correlation of realism with psifi's score, over ${counted(rankCorrelation.settings, "setting")}: ${coefficient(rankCorrelation)}`,
    sentence(
      `the 95% intervals allow for the choice of excerpts, and speak only for the ${counted(raters.length, "rater")} who answered`,
    ),
  ];
  return [
    terminalTable(["", "Excerpts", "Realism, 1 to 5", "Taken for a person", "psifi's score"], rows),
    "",
    ...lines.map((line) => wrap(line, "", columns)),
  ].join("\n");
}
