import { type Categories, type Finding, quote, quoteList, type Split } from "@predgate/core";
import type { TextColumn } from "../columns/column.js";
import { plainText } from "../columns/ids.js";
import { recode } from "../columns/take.js";
import { orGap, type RowOptions } from "../options.js";
import { errorAt } from "../place.js";
import type { Frame } from "./frame.js";

const SPLITS = new Map<string, Split>([
  ["train", "train"],
  ["training", "train"],
  ["validation", "validation"],
  ["val", "validation"],
  ["valid", "validation"],
  ["cv", "validation"],
  ["dev", "validation"],
  ["test", "test"],
  ["testing", "test"],
]);

/** Respells the values, and merges those that become equal. */
function respell(column: TextColumn, spell: (value: string) => string): TextColumn {
  const spelled = column.values.map(spell);
  const values = [...new Set(spelled)];
  if (values.length === spelled.length) return { ...column, values };
  const codes = new Map(values.map((value, code) => [value, code]));
  const mapping = spelled.map((value) => codes.get(value)!);
  return { ...column, values, codes: recode(column.codes, mapping) };
}

function settleSplit(column: TextColumn, isNamed: boolean, findings: Finding[]): TextColumn | undefined {
  const findSplit = (value: string) => SPLITS.get(value.trim().toLowerCase());
  const unknown = column.values.findIndex((value) => !findSplit(value));
  if (unknown < 0) return respell(column, (value) => findSplit(value)!);
  if (isNamed || column.values.some(findSplit)) {
    const message =
      `${quote(column.values[unknown]!)} is not a split, and training rows must not reach the metrics. ` +
      "Use `train`, `validation` or `test`.";
    throw errorAt(column.at(column.codes.indexOf(unknown)), message);
  }
  const message =
    `Column ${quote(column.name)} holds ${quoteList(column.values, 5)}, and none is \`train\`, \`validation\` or ` +
    "`test`. All its rows are measured together. Use those names, or rename the column if it holds no splits.";
  findings.push({ code: "unknown-splits", severity: "warning", doubt: "training rows may be measured too", message });
  return undefined;
}

function settleFilled(column: TextColumn | undefined, what: string): TextColumn | undefined {
  const settled = column && respell(column, plainText);
  const empty = settled?.values.indexOf("") ?? -1;
  if (!settled || empty < 0) return settled;
  throw errorAt(settled.at(settled.codes.indexOf(empty)), `the cell is empty. Every row needs its ${what}.`);
}

/** Gives the split, run, group and slice columns their final values. */
export function settleCategories(frame: Frame, options: RowOptions, findings: Finding[]): Frame {
  const splitIsNamed = options.splitColumn !== undefined;
  const split = frame.columns.split && settleSplit(frame.columns.split, splitIsNamed, findings);
  const run = settleFilled(frame.columns.run, "run");
  const group = orGap(options, "group", options.groupColumn!, () => settleFilled(frame.columns.group, "group"));
  const spell = (value: string) => plainText(value).replace(/^(?:true|false)$/i, (word) => word.toLowerCase());
  const slices = new Map([...frame.slices].map(([name, column]) => [name, respell(column, spell)]));
  return { ...frame, columns: { ...frame.columns, split, run, group }, slices };
}

export function toCategories({ values, codes }: TextColumn): Categories {
  return { values, codes };
}
