// Where a PR changes true labels, both sides are scored against its truth, so that the table shows what the model now gets.
import { isInputError } from "./error.js";
import type { Rules } from "./gates/rules.js";
import type { Plugin } from "./plugin.js";
import { type Prepared, type PreparedSide, prepare } from "./prepare.js";
import { joinColumns, takeColumn } from "./rows/column.js";
import { allPositions } from "./rows/rows.js";
import type { AnySide } from "./rows/side.js";
import { truthOf, withTruth } from "./tasks/truth.js";

type Options = Rules & { plugins?: Plugin[] };

/** One side, holding the other's true labels in the rows that the PR changed. `null` if there is nothing to copy. */
function borrowTruth({ base, head, pairing }: Prepared, borrower: "base" | "head"): AnySide | null {
  const { changed = [], matches = [] } = pairing!.differences ?? {};
  const [own, other] = (borrower === "base" ? [base, head] : [head, base]) as [PreparedSide, PreparedSide];
  const [file, ownTruth, otherTruth] = [
    own.side.predictions,
    ...[own, other].map(({ side }) => truthOf(side.predictions)),
  ] as const;
  const both = changed.length > 0 && ownTruth && otherTruth && joinColumns(ownTruth, otherTruth);
  if (!both) return null;
  const rows = allPositions(file.length);
  for (const row of changed) {
    const [to, from] = borrower === "base" ? [row, matches[row]!] : [matches[row]!, row];
    for (const { picked } of own.runs) rows[picked[to]!] = file.length + other.runs[0]!.picked[from]!;
  }
  return { ...own.side, predictions: withTruth(file, takeColumn(both, rows)) } as AnySide;
}

/** Both sides under one side's truth. `null` where no label changed, or the other side cannot be scored against it. */
export function underTruthOf(owner: "base" | "head", prepared: Prepared, options: Options): Prepared | null {
  const borrowed = borrowTruth(prepared, owner === "base" ? "head" : "base");
  if (!borrowed) return null;
  try {
    const [base, head] = owner === "base" ? [prepared.base!.side, borrowed] : [borrowed, prepared.head.side];
    return { ...prepare(base, head, options), asSaved: prepared };
  } catch (error) {
    if (isInputError(error)) return null;
    throw error;
  }
}

/** `prepare` for a comparison. */
export function prepareComparison(base: AnySide, head: AnySide, options: Options): Prepared {
  const prepared = prepare(base, head, options);
  return (options.sameTruthOnly ? null : underTruthOf("head", prepared, options)) ?? prepared;
}
