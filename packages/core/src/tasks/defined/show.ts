// How a plugin's task shows its rows.
import type { BoundTask } from "../../measure/bound-task.js";
import type { ChangedRow } from "../../result.js";
import type { Cell } from "../../rows/column.js";
import { rowComparer } from "../../rows/compare-cells.js";
import type { MarkedText, TextMark } from "../../shown.js";
import { scoredFile } from "./tallies.js";

const cellText = (cell: Cell): string => (typeof cell === "string" ? cell : JSON.stringify(cell ?? ""));

/** Joins the pieces of a text, and notes under `field` where its marks are. */
function flatten(pieces: MarkedText, field: "truth" | "head" | "text", marks: ChangedRow["marks"] & {}): string {
  let text = "";
  for (const piece of [pieces].flat()) {
    const start = text.length;
    text += typeof piece === "string" ? piece : piece.text;
    if (typeof piece === "string") continue;
    marks[field] ??= [];
    marks[field].push([start, text.length, piece.mark] satisfies TextMark);
  }
  return text;
}

export const SHOWING: Pick<BoundTask, "show" | "lostSomething"> = {
  show(rows, position, { metric, other } = {}) {
    const { scorer, rows: cells } = scoredFile(rows);
    const row = rows.picked[position]!;
    const beside = other && { rows: scoredFile(other).rows, row: other.picked[position]! };
    const { truth, output, text } = scorer.show?.(row, { metric, other: beside }) ?? {
      truth: cellText(cells.cell("label", row) ?? ""),
      output: cellText(cells.cell("prediction", row) ?? ""),
    };
    const marks = {};
    return {
      truth: flatten(truth, "truth", marks),
      head: flatten(output, "head", marks),
      ...(text !== undefined && { text: flatten(text, "text", marks) }),
      ...(Object.keys(marks).length > 0 && { marks }),
    };
  },
  lostSomething(base, head) {
    const [before, after] = [scoredFile(base).scorer, scoredFile(head).scorer];
    if (!before.found) return undefined;
    const isSame = rowComparer(base.file.output, head.file.output);
    return (position) => {
      const [was, is] = [base.picked[position]!, head.picked[position]!];
      if (isSame(was, is)) return false;
      const kept = new Set(after.found!(is));
      return before.found!(was).some((item) => !kept.has(item));
    };
  },
};
