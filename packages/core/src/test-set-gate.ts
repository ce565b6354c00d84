// Gives gate `test-set` what only the task and the other gates can tell.
import { findUngatedDrops } from "./evidence/ungated-drops.js";
import { judgeMetrics } from "./gates/metric-gates.js";
import { parseSlice, type Rules } from "./gates/rules.js";
import type { BoundTask } from "./measure/bound-task.js";
import { classSupport, positionsByValue } from "./measure/scope.js";
import { HIT, MISS } from "./measure/slots.js";
import { classesInTruth, plainTotals } from "./measure/totals.js";
import { areHardRows, compareTallies } from "./noise/breakage.js";
import type { Pairing } from "./pairing/pair.js";
import { type TestSetRules, testSetGate } from "./pairing/test-set.js";
import type { Prepared } from "./prepare.js";
import { underTruthOf } from "./relabel.js";
import type { Gate } from "./result.js";
import { take } from "./rows/column.js";
import { countAt, type Rows, rowsWhere, scoredCount, takeRows } from "./rows/rows.js";
import { quote } from "./wording.js";

/** How many rows each class, measure and gated slice has, by its name in a sentence. */
function countParts(task: BoundTask, { gates = [] }: Rules, rows: Rows): Map<string, number> {
  const counts = new Map<string, number>();
  for (const label of task.classes ? classesInTruth(plainTotals(task.classes.ledger, rows)) : []) {
    counts.set(quote(task.classes!.labels[label]!), classSupport(task, rows, label));
  }
  for (const [id, column] of Object.entries(rows.measures)) {
    const scored = rowsWhere(rows.length, (position) => scoredCount(column, rows.picked[position]!) > 0);
    counts.set(`the scores of ${quote(id)}`, countAt(rows, scored));
  }
  for (const { slice, level } of gates) {
    if (slice === undefined || level === "off") continue;
    const { column, value: only } = parseSlice(slice);
    for (const [value, positions] of positionsByValue(rows, column)) {
      if (only !== undefined && only.toLowerCase() !== value.toLowerCase()) continue;
      counts.set(quote(`${column}=${value}`), countAt(rows, positions));
    }
  }
  return counts;
}

/** How many true rows each class loses to another label, and how many it had, by its name in a sentence. */
function countRelabelled(
  { classes }: BoundTask,
  { whole, differences }: Pairing,
): Map<string, [lost: number, of: number]> {
  if (!classes) return new Map();
  const { changed, matches } = differences!;
  const [before, after] = [takeRows(whole.base[0]!, changed), takeRows(whole.head[0]!, take(matches, changed))];
  const { support, place } = plainTotals(classes.ledger, whole.base[0]!);
  const flips = compareTallies(classes.ledger, before, after, [HIT, MISS]);
  return new Map(flips.map(({ broken }, label) => [quote(classes.labels[label]!), [broken, support[place(label)]!]]));
}

/** Gate `test-set` for any pairing. `more` may say what else is known. */
export function judgeQuestions(
  task: BoundTask,
  pairing: Pairing,
  rules: Rules,
  more: Partial<TestSetRules> = {},
): Gate {
  const base = pairing.whole.base[0]!;
  const losses = [task.loss, ...task.gauges.flatMap(({ rowLoss }) => rowLoss ?? [])];
  return testSetGate(pairing, {
    maxDropped: rules.maxDropped ?? 0,
    maxRelabelled: rules.maxRelabelled ?? 0,
    countParts: (rows) => countParts(task, rules, rows),
    countRelabelled: () => countRelabelled(task, pairing),
    areHard: (positions) => losses.some((lossIn) => areHardRows(base, positions, lossIn(base))),
    ...more,
  });
}

function findFailureUnderBaseTruth(asSaved: Prepared, rules: Rules): string | undefined {
  const prepared = underTruthOf("base", asSaved, rules);
  if (!prepared) return "The PR cannot be scored.";
  const judged = judgeMetrics(rules, prepared.compared, prepared.whole);
  const gates = [...judged.map(({ gate }) => gate), ...findUngatedDrops(prepared, new Map(), judged, rules).gates];
  return gates.find(({ status }) => status === "fail")?.reason;
}

export function judgeTestSet(prepared: Prepared, rules: Rules): Gate {
  const { asSaved = prepared } = prepared;
  const { base, head, pairing, whole } = asSaved;
  // A file of one split loses nothing with its split column.
  const couldDiffer = head.split !== undefined || (base!.side.predictions.splits?.values.length ?? 0) > 1;
  return judgeQuestions(whole.task, pairing!, rules, {
    lostSplit: couldDiffer && head.split !== base!.split ? base!.split : undefined,
    scored: prepared.pairing!,
    findFailure: () => findFailureUnderBaseTruth(asSaved, rules),
  });
}
