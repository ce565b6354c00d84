// Binds a task that a plugin defines, through the contract in `task.ts`.
import { InputError, isInputError, messageOf } from "../../error.js";
import type { Finding } from "../../finding.js";
import type { BoundTask } from "../../measure/bound-task.js";
import { fromRows } from "../../measure/from-rows.js";
import { fromTotals } from "../../measure/from-totals.js";
import type { Gauge } from "../../measure/gauge.js";
import type { ClassSlopes } from "../../measure/slopes.js";
import type { Book, Ledger } from "../../measure/totals.js";
import { describeMetric } from "../../metric.js";
import type { Measured } from "../../plugin.js";
import type { TaskPredictions } from "../../rows/predictions.js";
import { nameRow, type RowFile, type Rows, rowsWhere } from "../../rows/rows.js";
import { taskRows } from "../../rows/task-rows.js";
import type { Picked, TaskDefinition, TaskMetric, TaskRole, TaskSettings, Totals, WeightedMetric } from "../../task.js";
import { quote } from "../../wording.js";
import { SHOWING } from "./show.js";
import { recordedLedger, scoredFile, scoreRows } from "./tallies.js";

const NOTHING_RIGHT: Finding = {
  code: "nothing-right",
  severity: "warning",
  title: "No prediction is right",
  doubt: "no prediction is right",
  message: "Every gated metric is 0, so no change to the model can fail.",
  remedies: ["Save the predictions in the truth's form, or name a path into them with `prediction-column`"],
};

function taskGauge(metric: TaskMetric, ledger: Ledger, trusted: boolean): Gauge {
  const about = { ...describeMetric(metric), neutral: metric.neutral, partOf: metric.partOf, applies: () => true };
  if ("fromRows" in metric) {
    const prepare = (rows: Rows): WeightedMetric => {
      const ready = metric.fromRows(scoredFile(rows).rows, rows.picked.slice());
      if (trusted) return ready;
      return {
        value: (weights, label) => ready.value(weights?.slice() ?? null, label),
        influence: ready.influence && ((weights, label) => ready.influence!(weights?.slice() ?? null, label)),
        holders: (label) => ready.holders?.(label) ?? null,
      };
    };
    return {
      ...about,
      ...fromRows({ prepare, reads: ({ file }) => file.output }),
      percentiles: metric.percentiles,
      ...(metric.perClass && { perClass: "listed" }),
    };
  }
  const evaluate = (book: Book, label?: number): Measured => {
    const { rows, sums, support, predicted, correct } = book;
    if (label !== undefined)
      return metric.ofClass!({ support: support[label]!, predicted: predicted[label]!, correct: correct[label]! });
    return metric.fromTotals(trusted ? book : structuredClone({ rows, sums, support, predicted, correct }));
  };
  const { slopes } = metric as { slopes?(totals: Totals): ClassSlopes };
  return {
    ...about,
    ...fromTotals({ ledger, evaluate, slopes }),
    countsClasses: Boolean(metric.ofClass ?? slopes),
    ...(metric.ofClass && { perClass: "listed" }),
  };
}

/** The columns of each side that the host compares. A test-set role that one side lacks is optional, and is left out. */
function comparedColumns(files: TaskPredictions[], { roles }: TaskDefinition): RowFile[] {
  const listRoles = (kind: TaskRole["of"]): string[] => Object.keys(roles).filter((role) => roles[role]!.of === kind);
  const truthRoles = listRoles("test-set").filter((role) => files.every(({ cells }) => cells[role]));
  return files.map(({ cells, missing }) => {
    const output = listRoles("model").flatMap((role) => cells[role] ?? []);
    // A missing prediction is not the same output as an empty one.
    if (missing?.includes(1)) output.push({ type: "numbers", values: Float64Array.from(missing) });
    return { truth: truthRoles.map((role) => cells[role]!), output };
  });
}

function pick(rows: Rows): Picked {
  const [picked, weights] = [rows.picked.slice(), rows.weights?.slice() ?? null];
  return { rows: scoredFile(rows).rows, picked, weights, name: (position) => nameRow(rows, position) };
}

export function bindDefined(
  files: TaskPredictions[],
  definition: TaskDefinition,
  settings: TaskSettings,
  trusted: boolean,
): BoundTask {
  const saved = files.map(({ length, cells, missing }) =>
    trusted ? taskRows(length, cells, missing) : taskRows(length, structuredClone(cells), missing?.slice()),
  );
  try {
    const aligned = definition.align?.(saved);
    const sides = saved.map((own, side) => (aligned ? taskRows(own.length, aligned[side]!, own.missing) : own));
    const compared = files.map((file, side) => ({ ...file, cells: aligned?.[side] ?? file.cells }));
    const setup = definition.setUp(sides, settings);
    const ledger = recordedLedger(setup);
    return {
      id: definition.id,
      holds: `the task ${quote(definition.id)}`,
      files: comparedColumns(compared, definition).map((file, side) => ({
        ...file,
        ...scoreRows(sides[side]!, setup),
      })),
      gauges: setup.metrics.map((metric) => taskGauge(metric, ledger, trusted)),
      unsuited: new Map(),
      classes: setup.classes ? { labels: [...setup.classes], ledger } : null,
      countsFlips: true,
      assumed: definition.uses?.includes("average") ? { average: settings.average ?? "micro" } : {},
      judgeable(rows) {
        const { scorer } = scoredFile(rows);
        return scorer.leavesOut
          ? rowsWhere(rows.length, (position) => !scorer.leavesOut!(rows.picked[position]!))
          : null;
      },
      loss: (rows, on) => (position) => {
        const { scorer, losses } = scoredFile(rows);
        const row = rows.picked[position]!;
        return (on && scorer.lossOn?.(row, on.metric, on.label)) ?? losses[row]!;
      },
      ...SHOWING,
      findings({ base, head, paired }, _whole, { metrics }) {
        const own = setup.explain?.({ base: base && pick(base[0]!), head: pick(head[0]!), paired }) ?? [];
        const gated = setup.metrics.filter((metric) => metric.gated).map(({ id }) => metrics[id]);
        const isAtFloor =
          gated.length > 0 && gated.every((each) => each?.better === "higher" && each.head === 0 && !each.base);
        return isAtFloor && !own.some(({ doubt }) => doubt) ? [NOTHING_RIGHT, ...own] : own;
      },
    };
  } catch (error) {
    throw isInputError(error) ? error : new InputError(`The task ${quote(definition.id)} failed: ${messageOf(error)}`);
  }
}
