import { classMetrics, type TaskMetric, type TaskRows, type TaskSettings, type TaskSetup } from "@predgate/core";
import { explainFaults, explainInvalid, explainNothingRead } from "./explain.js";
import { judgeRows, SUMS } from "./ledger.js";
import type { Judge } from "./outcomes.js";
import { nameRightItems, showRow } from "./show.js";
import type { Wording } from "./wording.js";

const ROW_METRICS: TaskMetric[] = [
  {
    id: "exact_match",
    title: "Exact match",
    better: "higher",
    shown: true,
    fromTotals: ({ sums, rows }) => sums.exact! / rows,
  },
  {
    id: "invalid_rate",
    title: "Invalid rate",
    better: "lower",
    shown: true,
    fromTotals: ({ sums, rows }) => sums.invalid! / rows,
  },
];

/** The rows that expect nothing hold no class, so a model that always answers could gain on all other metrics. */
const EMPTY_ACCURACY: TaskMetric = {
  id: "empty_accuracy",
  title: "Accuracy where nothing is expected",
  better: "higher",
  shown: true,
  fromTotals: ({ sums }) => (sums.empty! > 0 ? sums.left_empty! / sums.empty! : { undefined: "there is no such row" }),
};

/** The metrics, scorer and findings of a task whose rows `judge` turns into outcomes. */
export function setUpTask(sides: TaskRows[], settings: TaskSettings, judge: Judge, wording: Wording): TaskSetup {
  const ledger = judgeRows(sides, judge);
  return {
    classes: ledger.classes,
    sums: SUMS,
    metrics: [...classMetrics(settings), ...ROW_METRICS, ...(ledger.hasEmptyRows ? [EMPTY_ACCURACY] : [])],
    scorer: (rows) => ({
      score: (row, tally) => ledger.score(rows, row, tally),
      found: (row) => nameRightItems(judge(rows, row)),
      show(row, { other }) {
        const [own, rival] = [judge(rows, row), other && judge(other.rows, other.row)];
        if (rival && rows !== sides.at(-1)) return showRow({ base: own, head: rival }, "base", wording);
        return showRow({ base: rival, head: own }, "head", wording);
      },
    }),
    explain: ({ base, head, paired }) => [
      ...explainNothingRead(head, ledger, wording),
      ...(base ? explainFaults({ base, head, paired }, ledger, wording) : []),
      ...explainInvalid(base, head, ledger),
    ],
  };
}
