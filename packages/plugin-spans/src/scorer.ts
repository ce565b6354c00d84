import type { Scorer, TaskRows } from "@predgate/core";
import { keyOf, showSpans } from "./show.js";
import { matchSpans, unpackSpans } from "./spans.js";
import { readText } from "./text.js";

/** A row's loss is how many true entities it fails to find, plus how many false ones it predicts. */
export function scoreSpans(rows: TaskRows, classes: string[]): Scorer {
  const truth = unpackSpans(rows.columns.label);
  const predicted = unpackSpans(rows.columns.prediction);
  const positions = new Map(classes.map((type, position) => [type, position]));
  return {
    score(row, tally) {
      const { hits, unfound, extra } = matchSpans(truth.list(row), predicted.list(row));
      for (const { label } of hits) tally.count(positions.get(label)!, 1, 1, 1);
      for (const { label } of unfound) tally.count(positions.get(label)!, 1, 0, 0);
      for (const { label } of extra) tally.count(positions.get(label)!, 0, 1, 0);
      return Math.max(unfound.length + extra.length, rows.missing?.[row] ?? 0);
    },
    found: (row) => matchSpans(truth.list(row), predicted.list(row)).hits.map(keyOf),
    show(row, { other }) {
      const [expected, own] = [truth.list(row), predicted.list(row)];
      // With one side only, the truth stands for the other, so that every mistake is marked.
      const others = other ? unpackSpans(other.rows.columns.prediction).list(other.row) : expected;
      const shown = showSpans(readText(rows, row), expected, own, others);
      return rows.missing?.[row] ? { ...shown, output: "(missing)" } : shown;
    },
  };
}
