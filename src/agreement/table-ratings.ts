import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import { LABEL_KINDS, LABEL_SETS, type LabelSet } from "../transcripts/labels.ts";
import type { Table } from "../transcripts/tables/read-table.ts";
import type { Rating } from "./read-ratings.ts";

export interface RatingColumns {
  /** What together names an item. Default: `item`, or a sheet's `conversation` and `turn`. */
  itemColumn?: readonly string[];
  /** Default: `rater`. A table without one is the work of one rater, who is named after the file. */
  raterColumn?: string;
  /** Each gets figures of its own. Default: `label`, or a sheet's `nep`, `valence` and `emotion`. */
  labelColumn?: readonly string[];
  /** The unit of resampling and of the held-out split. Default: `conversation`, if there is one. */
  conversationColumn?: string;
  /** A column for each of whose values there are figures too. */
  by?: string;
}

export function holdsRatings({ columns }: Table, { itemColumn = ["item"] }: RatingColumns): boolean {
  const names = columns.map(plainName);
  return !names.includes("messages") && itemColumn.every((name) => names.includes(plainName(name)));
}

/** `owner` rates the rows that name no rater; leave it out where a rater column is a must. */
export function ratingsInTable(
  table: Table,
  path: string,
  owner: string | undefined,
  options: RatingColumns,
): Rating[] {
  const names = table.columns.map(plainName);
  const has = (name: string): boolean => names.includes(name);
  const place = (name: string, flag: string): number => {
    const wanted = plainName(name);
    if (has(wanted) && names.indexOf(wanted) === names.lastIndexOf(wanted)) return names.indexOf(wanted);
    const columns = listed(table.columns, "and", 30);
    const problem = `${has(wanted) ? "more than one" : "no"} column "${name}"`;
    throw new PsifiError(`${path} has ${problem}. Its columns are ${columns}. Choose with ${flag}.`);
  };
  const placeIfAny = (name: string | undefined, usual: string, flag: string): number | undefined =>
    name !== undefined || has(usual) ? place(name ?? usual, flag) : undefined;

  const isSheet = !has("item") && has("conversation") && has("turn");
  // Other tools have a column of this name too, with classes of their own.
  const emotions: readonly string[] = LABEL_SETS.emotion;
  const hasEmotions =
    isSheet &&
    !options.labelColumn &&
    table.rows.some(({ cells }) => emotions.includes(plainName(cells[names.indexOf("emotion")] ?? "")));
  const sets: readonly LabelSet[] = hasEmotions ? [...LABEL_KINDS, "emotion"] : LABEL_KINDS;
  const kinds = has("label") ? [] : sets.filter(has);
  const item = (options.itemColumn ?? (isSheet ? ["conversation", "turn"] : ["item"])).map((name) =>
    place(name, "--item-column"),
  );
  const rater = placeIfAny(options.raterColumn ?? (owner ? undefined : "rater"), "rater", "--rater-column");
  const labels = (options.labelColumn ?? (kinds.length > 0 ? kinds : ["label"])).map((name) =>
    place(name, "--label-column"),
  );
  const conversation = placeIfAny(options.conversationColumn, "conversation", "--conversation-column");
  const group = options.by === undefined ? undefined : place(options.by, "--by");

  return table.rows.flatMap(({ line, cells }) => {
    const where = `${path}:${line}`;
    const cell = (column: number): string => (cells[column] ?? "").normalize("NFKC").trim();
    const filled = (column: number): string => {
      // pandas writes 3 as 3.0 once a column has a gap.
      if (cell(column)) return cell(column).replace(/^(\d+)\.0+$/, "$1");
      throw new PsifiError(`${where}: "${table.columns[column]}" is empty. Fill it in, or delete the row.`);
    };
    if ([...item, ...labels].every((column) => cell(column) === "")) return [];
    const shared = {
      item: item.map(filled),
      rater: rater === undefined ? (owner as string) : filled(rater),
      conversation: conversation === undefined ? undefined : filled(conversation),
      group: group === undefined ? undefined : filled(group),
      where,
    };
    if (isSheet && kinds.length > 0 && !options.itemColumn && !/^\d+$/.test(shared.item[1])) {
      throw new PsifiError(`${where}: the turn "${shared.item[1]}" is no whole number. Put back what the sheet had.`);
    }
    return labels.map((column) => {
      const question = names[column];
      const set = sets.find((name) => name === question);
      const label = isSheet && set ? sheetLabel(set, cell(column), where) : cell(column);
      return { ...shared, question, label };
    });
  });
}

function plainName(column: string): string {
  return column.trim().toLowerCase();
}

/** A slip of the keyboard would otherwise count as a class of its own, and as a disagreement. */
function sheetLabel(kind: LabelSet, typed: string, where: string): string {
  const classes: readonly string[] = LABEL_SETS[kind];
  if (typed === "" || classes.includes(typed.toLowerCase())) return typed.toLowerCase();
  throw new PsifiError(`${where}: "${typed}" is no ${kind} label. Write ${listed(classes, "or")}, or leave it empty.`);
}
