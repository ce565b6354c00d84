// Which metric the listed rows follow, and what each row did to it.
import { type Gauge, numberOf } from "../measure/gauge.js";
import { drawsIn, type Scope } from "../measure/scope.js";
import type { Gate } from "../result.js";

/** The gate in the headline, with its metric. */
export interface Lead {
  gate?: Gate;
  gauge: Gauge;
  label?: number;
}

type AtPosition = (position: number) => number;

/** As the headline picks it: a failure before a warning, all rows before a part, and then the largest change. */
export function findLead({ task }: Scope, gates: Gate[]): Lead | undefined {
  const rank = ({ status, class: label, slice }: Gate): number =>
    2 * ["pass", "warn", "fail"].indexOf(status) + Number((label ?? slice) === undefined);
  const size = ({ status, base, head }: Gate): number => {
    const change = Math.abs(((head ?? Number.NaN) - (base ?? Number.NaN)) / (base || 1)) || 0;
    return status === "pass" ? Math.sign(change) : change;
  };
  const [gate] = gates.filter(({ metric }) => metric).sort((a, b) => rank(b) - rank(a) || size(b) - size(a));
  const gauge = task.gauges.find(({ id, gated }) => (gate ? id === gate.metric : gated));
  return (
    gauge && { gate, gauge, label: gate?.class === undefined ? undefined : task.classes!.labels.indexOf(gate.class) }
  );
}

/** How much worse each paired row made the metric, in any unit. It is negative for a row that made it better. */
export function measureHarm(scope: Scope, gauge: Gauge, label?: number): AtPosition {
  const { task } = scope;
  const [base, head] = [scope.base![0]!, scope.head[0]!];
  const [before, after] = [base, head].map(
    (rows) => gauge.rowLoss?.(rows) ?? task.smoothLoss?.(rows) ?? task.loss(rows, { metric: gauge.id, label }),
  ) as [AtPosition, AtPosition];
  const [was, is] = [gauge.value(base, label), gauge.value(head, label)];
  // Without a single hit, dropping a false label gains nothing.
  const least = gauge.countsClasses && gauge.better === "higher" && !numberOf(is) ? 0 : -Infinity;
  const growth: AtPosition = (position) => Math.max(least, after(position) - before(position));
  if (gauge.rowLoss || !gauge.addsUp || !Number.isFinite(was) || !Number.isFinite(is)) return growth;
  const { positions, effect } = gauge.effects({ ...drawsIn(scope)[0]!, base, head }, label);
  const sign = gauge.better === "lower" ? 1 : -1;
  const harms = new Float64Array(head.length);
  for (let index = 0; index < (positions ?? harms).length; index++) {
    const position = positions?.[index] ?? index;
    harms[position] = sign * effect(position);
  }
  return (position) => (Number.isFinite(harms[position]) ? Math.max(least, harms[position]!) : growth(position));
}
