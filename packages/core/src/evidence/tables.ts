import { appliesToEither } from "../gates/resolve.js";
import type { Gauge, Target } from "../measure/gauge.js";
import { classSupport, measureChange, type Scope, slicesIn, trueClasses } from "../measure/scope.js";
import { changesWithIntervals, findIntervals } from "../noise/intervals.js";
import { dropSign } from "../noise/weigh.js";
import type { Change, Evaluation, MetricResult, SliceResult } from "../result.js";
import { rowCount } from "../rows/rows.js";

const MOST_SLICES = 100;
/** The order of the table of classes. Any other metric follows these. */
const CLASS_COLUMNS = ["precision", "recall", "f1"];

export function metricResults(gauges: Gauge[], changes: Change[]): Record<string, MetricResult> {
  return Object.fromEntries(
    gauges.map(({ id, title, better, scale, neutral, shown = false }, index) => [
      id,
      { title, better, ...(scale && { scale }), ...(neutral && { neutral }), shown, ...changes[index]! },
    ]),
  );
}

/** Lower is worse: by the change where there are two sides, else by the value. A value that the PR lost is worst. */
function standing(scope: Scope, gauge: Gauge): number {
  const { base, head, delta } = measureChange(scope, { gauge });
  if (head === null) return base === null ? Number.MAX_VALUE : -Number.MAX_VALUE;
  return -dropSign({ gauge }) * (scope.base ? (delta ?? 0) : head);
}

/** The worst slices of each column, judged by the first of `main`. Only the main metrics get intervals there. */
function sliceTable(scope: Scope, gauges: Gauge[], main: Gauge[]): Pick<Evaluation, "slices" | "slicesOmitted"> {
  const slices: SliceResult[] = [];
  let slicesOmitted = 0;
  for (const column of Object.keys(scope.head[0]!.slices())) {
    const ranked = [...slicesIn(scope, column)]
      .map(([value, slice]) => ({ value, slice, rank: main[0] ? standing(slice, main[0]) : 0 }))
      .sort((a, b) => Math.sign(a.rank - b.rank));
    slicesOmitted += Math.max(0, ranked.length - MOST_SLICES);
    for (const { value, slice } of ranked.slice(0, MOST_SLICES)) {
      const noisy = changesWithIntervals(
        slice,
        main.map((gauge) => ({ gauge })),
      );
      const changes = gauges.map((gauge) => [gauge.id, noisy[main.indexOf(gauge)] ?? measureChange(slice, { gauge })]);
      slices.push({
        name: `${column}=${value}`,
        column,
        value,
        rows: rowCount(slice.head[0]!),
        metrics: Object.fromEntries(changes),
      });
    }
  }
  return { slices, slicesOmitted };
}

/** Every metric overall, by class and by slice. `named` are the ids of the metrics that gates name. */
export function measureTables(scope: Scope, named: string[]): Partial<Evaluation> {
  const { task } = scope;
  const gauges = task.gauges.filter((gauge) => named.includes(gauge.id) || appliesToEither(gauge, scope));
  const overall = gauges.map((gauge) => ({ gauge }));
  const place = ({ id }: Gauge): number =>
    CLASS_COLUMNS.includes(id) ? CLASS_COLUMNS.indexOf(id) : CLASS_COLUMNS.length;
  const listed = gauges.filter(({ perClass }) => perClass === "listed").sort((a, b) => place(a) - place(b));
  const forClass = (label: number): Target[] => listed.map((gauge) => ({ gauge, label }));
  const labels = trueClasses(scope);
  // Asked for together, they share one set of resamples.
  findIntervals(scope, [...overall, ...labels.flatMap(forClass)]);
  const classes = labels.map((label) => {
    const changes = changesWithIntervals(scope, forClass(label)).map((change, index) => [listed[index]!.id, change]);
    return {
      label: task.classes!.labels[label]!,
      support: classSupport(task, scope.head[0]!, label),
      metrics: Object.fromEntries(changes),
    };
  });
  const main = gauges.filter(({ id, gated, shown }) => gated || shown || named.includes(id));
  return {
    task: task.id,
    rows: rowCount(scope.head[0]!),
    metrics: metricResults(gauges, changesWithIntervals(scope, overall)),
    classes,
    ...sliceTable(scope, gauges, main),
  };
}
