import { canonicalLabel, type Finding, findLabel, plural, quote } from "@predgate/core";
import { rowsWhere } from "@predgate/core/internal";
import { numberOf } from "../bytes/decimal.js";
import type { OutcomeColumn } from "../columns/column.js";
import { errorAt } from "../place.js";
import { type Frame, takeFrame } from "./frame.js";

/** A test for the rows whose true label is `ignore-label`. */
export function ignoredRows(
  truth: OutcomeColumn | undefined,
  ignoreLabel: string | undefined,
): (row: number) => boolean {
  if (!truth || ignoreLabel === undefined) return () => false;
  if (truth.kind === "numbers") {
    const ignored = numberOf(canonicalLabel(ignoreLabel));
    return (row) => truth.vectors[0]![row] === ignored;
  }
  const labels = truth.values.map(canonicalLabel);
  const ignored = findLabel(ignoreLabel, [...new Set(labels)]);
  const flags = labels.map((label) => label === ignored);
  return (row) => flags[truth.codes[row]!]!;
}

/** Drops the rows that `ignore-label` names, and those that stand for no rows. */
export function dropRows(frame: Frame, ignoreLabel: string | undefined, findings: Finding[]): Frame {
  const counts = frame.columns.count?.vectors[0];
  if (ignoreLabel === undefined && !counts?.includes(0)) return frame;
  const isIgnored = ignoredRows(frame.columns.label, ignoreLabel);
  let ignored = 0;
  const rows = rowsWhere(frame.length, (row) => {
    if (!isIgnored(row)) return counts?.[row] !== 0;
    ignored += counts ? counts[row] || 0 : 1;
    return false;
  });
  if (rows.length === 0) {
    throw errorAt(
      { file: frame.name },
      "no row is left: each has a count of 0 or the label that `ignore-label` drops.",
    );
  }
  if (ignored > 0) {
    const message = `Left out ${plural(ignored, "row")} whose true label is ${quote(ignoreLabel!)} (\`ignore-label\`).`;
    findings.push({ code: "ignored-rows", severity: "info", message, data: { rows: ignored } });
  }
  return rows.length === frame.length ? frame : takeFrame(frame, rows);
}
