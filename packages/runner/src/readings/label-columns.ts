// Unread columns that may be the prediction.
import { type ClassPredictions, type Column, canonicalLabel, findLabel } from "@predgate/core";
import { knownPair } from "@predgate/core/internal";
import { isMissing } from "@predgate/readers/internal";
import type { ClassSide } from "./side.js";

/** How many columns are held at once. A file may have hundreds of features that are 0 or 1. */
const COLUMNS_AT_ONCE = 32;

const MOST_COLUMNS = 4 * COLUMNS_AT_ONCE;

const BLANK = -1;

/** An unread column, as an index into `labels` for each row, or −1 for a blank. */
export interface LabelColumn {
  labels: string[];
  codes: Int8Array | Int32Array;
}

function listLabels({ labels }: ClassPredictions): string[] {
  return knownPair(labels) ?? labels;
}

/** A cell's index in `labels`, `BLANK`, or `undefined` for anything else. */
function labelFinder(labels: string[]): (cell: string | number) => number | undefined {
  const known = new Map<string | number, number | undefined>();
  return (cell) => {
    if (known.has(cell)) return known.get(cell);
    const label = findLabel(cell, labels);
    const blank = isMissing(canonicalLabel(cell)) ? BLANK : undefined;
    known.set(cell, label === undefined ? blank : labels.indexOf(label));
    return known.get(cell);
  };
}

function toLabelColumn(column: Column, labels: string[], mayHoldOthers: boolean): LabelColumn | undefined {
  if (column.type !== "numbers" && column.type !== "categories") return undefined;
  const find = labelFinder(labels);
  const length = column.type === "numbers" ? column.values.length : column.codes.length;
  const codes = labels.length < 128 ? new Int8Array(length) : new Int32Array(length);
  for (let row = 0; row < length; row++) {
    const code = find(column.type === "numbers" ? column.values[row]! : column.values[column.codes[row]!]!);
    if (code === undefined && !mayHoldOthers) return undefined;
    codes[row] = code ?? BLANK;
  }
  return { labels, codes };
}

/** Those of the columns that hold nothing but true labels and blanks. In those `ofBase`, any other value is a blank. */
export async function readLabelColumns(
  { predictions, opened }: ClassSide,
  isWanted: (name: string) => boolean,
  ofBase: string[] = [],
): Promise<Map<string, LabelColumn>> {
  const labels = listLabels(predictions);
  const names = opened.more.unread.filter(isWanted).slice(0, MOST_COLUMNS);
  const found = new Map<string, LabelColumn>();
  for (let start = 0; start < names.length; start += COLUMNS_AT_ONCE) {
    const columns = await opened.more.read(names.slice(start, start + COLUMNS_AT_ONCE));
    for (const [name, read] of Object.entries(columns)) {
      const column = toLabelColumn(read, labels, ofBase.includes(name));
      if (column) found.set(name, column);
    }
  }
  return found;
}

export const isBlank = ({ codes }: LabelColumn): boolean => codes.every((code) => code === BLANK);
