// Which metric the listed rows follow, and what each row did to it.
import type { Spot } from "../gates/expand.js";
import { type Gauge, numberOf, type Target } from "../measure/gauge.js";
import { drawsIn, type Scope } from "../measure/scope.js";
import type { Gate } from "../result.js";
import type { Rows } from "../rows/rows.js";

/** The metric in the headline, and the class or slice that it is about. */
export interface Lead extends Target, Pick<Gate, "class" | "slice"> {
  hasFailed?: boolean;
}

type AtPosition = (position: number) => number;

/** A change that is only the rounding of values of this size is none. */
const dropRounding = (change: number, size: number): number => (Math.abs(change) < 1e-12 * Math.abs(size) ? 0 : change);

const growthOf = (before: AtPosition, after: AtPosition) => (position: number) => {
  const was = before(position);
  return dropRounding(after(position) - was, was);
};

/** As the headline picks it: a failure, a warning, a `doubted` drop, and then the rest. Then breadth, kind and size decide. */
export function findLead({ task }: Scope, gates: Gate[], doubted?: Spot): Lead | undefined {
  const gravity = ({ status, excuse }: Gate): number =>
    excuse === "tolerance" || excuse === "base-misses-too"
      ? 1
      : ["pass", "let through", "warn", "fail"].indexOf(status);
  const isWhole = (gate: Gate): number => Number((gate.class ?? gate.slice) === undefined);
  const isLoss = ({ status, metric }: Gate): number =>
    Number(
      status !== "pass" && !!task.classes && task.gauges.some(({ id, better }) => id === metric && better === "lower"),
    );
  const size = ({ status, base, head }: Gate): number => {
    const change = Math.abs(((head ?? Number.NaN) - (base ?? Number.NaN)) / (base || 1)) || 0;
    return status === "pass" ? Math.sign(change) : change;
  };
  const [gate] = gates
    .filter(({ metric }) => metric)
    .sort((a, b) => gravity(b) - gravity(a) || isWhole(b) - isWhole(a) || isLoss(a) - isLoss(b) || size(b) - size(a));
  if (doubted && (!gate || gravity(gate) < 2)) return { ...doubted.target, class: doubted.class, slice: doubted.slice };
  const gauge = task.gauges.find(({ id, gated }) => (gate ? id === gate.metric : gated));
  if (!gauge || !gate) return gauge && { gauge };
  const label = gate.class === undefined ? undefined : task.classes!.labels.indexOf(gate.class);
  // Where neither direction is better in itself, the bound says which is.
  const directed: Gauge = gauge.neutral ? { ...gauge, better: gate.kind === "max" ? "lower" : "higher" } : gauge;
  return { gauge: directed, label, class: gate.class, slice: gate.slice, hasFailed: gate.status === "fail" };
}

/** How much worse each paired row made the metric, in any unit. It is negative for a row that made it better. */
function measureHarm(scope: Scope, gauge: Gauge, label?: number): AtPosition {
  const { task } = scope;
  const [base, head] = [scope.base![0]!, scope.head[0]!];
  const [before, after] = [base, head].map(
    (rows) => gauge.rowLoss?.(rows) ?? task.smoothLoss?.(rows) ?? task.loss(rows, { metric: gauge.id, label }),
  ) as [AtPosition, AtPosition];
  const [was, is] = [gauge.value(base, label), gauge.value(head, label)];
  // Where the PR has no true positive, the metric is 0, and no row counts as having improved it.
  const least = gauge.countsClasses && gauge.better === "higher" && !numberOf(is) ? 0 : -Infinity;
  const grownAt = growthOf(before, after);
  const growth: AtPosition = (position) => Math.max(least, grownAt(position));
  if (gauge.rowLoss || !gauge.addsUp || !Number.isFinite(was) || !Number.isFinite(is)) return growth;
  const { positions, effect, isSlow } = gauge.effects({ ...drawsIn(scope)[0]!, base, head }, label);
  if (isSlow) return growth;
  const sign = gauge.better === "lower" ? 1 : -1;
  const harms = new Float64Array(head.length);
  for (let index = 0; index < (positions ?? harms).length; index++) {
    const position = positions?.[index] ?? index;
    harms[position] = dropRounding(sign * effect(position), was as number);
  }
  return (position) => (Number.isFinite(harms[position]) ? Math.max(least, harms[position]!) : growth(position));
}

/** Whether a row is in the gate's slice, if it has one. */
function sliceTest(rows: Rows, slice: string | undefined): (position: number) => boolean {
  for (const [name, { values, codes }] of Object.entries(slice ? rows.slices() : {})) {
    const wanted = values.findIndex((value) => `${name}=${value}` === slice);
    if (wanted >= 0) return (position) => codes[position] === wanted;
  }
  return () => true;
}

/** How many labels went from right to wrong, and back. */
function countFlips({ length, counts }: Rows, flipAt: AtPosition): { broken: number; fixed: number } {
  const flips = { broken: 0, fixed: 0 };
  for (let at = 0; at < length; at++) if (flipAt(at)) flips[flipAt(at) > 0 ? "broken" : "fixed"] += counts?.[at] ?? 1;
  return flips;
}

/** Sorts the rows by what they did to the lead's metric. `blamed` are the worse rows that its own gate counts. */
export function sortRows(scope: Scope, { gauge, label, slice, hasFailed }: Lead) {
  const { task } = scope;
  const [base, head] = [scope.base![0]!, scope.head[0]!];
  const overall = measureHarm(scope, gauge);
  const harm = label === undefined ? overall : measureHarm(scope, gauge, label);
  const flipAt = growthOf(task.loss(base), task.loss(head));
  const flips = task.hasSingleLabels ? countFlips(head, flipAt) : null;
  // Rows whose label broke explain a metric of labels. Where none did, the drop is from one wrong label to another.
  const brokeIt = (at: number): boolean => flipAt(at) > 0 && harm(at) > 0;
  const isExplained = (): boolean => !hasFailed || head.picked.some((_, at) => brokeIt(at));
  const areFlips = flips ? Boolean(gauge.countsClasses) && isExplained() : task.countsFlips;
  const grownAt = flips && areFlips ? flipAt : (at: number) => harm(at) || overall(at);
  const isInSlice = sliceTest(head, slice);
  const hasLost = gauge.rowLoss ? undefined : task.lostSomething?.(base, head);
  const [blamed, worse, mixed, better]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (let at = 0; at < head.length; at++) {
    const grown = grownAt(at);
    if (grown > 0) (harm(at) > 0 && isInSlice(at) ? blamed : worse).push(at);
    else if (hasLost?.(at)) mixed.push(at);
    else if (grown < 0) better.push(at);
  }
  const [before, after] = grownAt === flipAt ? [task.smoothLoss?.(base), task.smoothLoss?.(head)] : [];
  const rank = before && after ? growthOf(before, after) : grownAt;
  const lossAt = gauge.rowLoss ? overall : flipAt;
  return { blamed, worse, mixed, better, flips, areFlips, lossAt, size: (at: number) => Math.abs(rank(at)) };
}
