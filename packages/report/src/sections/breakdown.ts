// Classes and slices: a sentence on those that fell, and a table of them all.
import { type Change, type ClassResult, type Evaluation, formatCount, plural, type SliceResult } from "@predgate/core";
import { type Block, type TableColumn, table } from "../document.js";
import { quoteName, quoteNames } from "../names.js";
import { findDirection, findMetric, metricTitle } from "./gates.js";
import { type Direction, difference, interval, measureDelta, transition } from "./numbers.js";
import { detailRole, foldIfShown, hasSingleLabels, type View } from "./view.js";

/** How many classes or slices a sentence names. */
const MOST_NAMED = 3;
const MOST_METRICS = { terminal: 2, comment: 2, page: 4 };
const MOST_CLASS_METRICS = 4;
const LONGEST_NAME = { terminal: 60, comment: 60, page: 200 };

const CLASS_TITLES = new Map([
  ["precision", "Precision"],
  ["recall", "Recall"],
  ["f1", "F1"],
]);

type Part = ClassResult | SliceResult;

/** A metric as a column of classes or slices. */
interface PartMetric {
  id: string;
  title: string;
  better: Direction;
}

function describeMetric(evaluation: Evaluation, id: string): PartMetric {
  return { id, title: metricTitle(evaluation, id), better: findDirection(evaluation, id) };
}

/** The metrics that classes have. They are ranked by a gated one such as mAP, unless only others fail, or else by F1. */
function classMetrics(evaluation: Evaluation): { metrics: PartMetric[]; ranking: PartMetric | undefined } {
  const measured = Object.keys(evaluation.classes[0]?.metrics ?? {});
  const usual = [...CLASS_TITLES.keys()].filter((id) => measured.includes(id));
  const failing = evaluation.gates.filter(({ status }) => status === "fail").map(({ metric }) => metric);
  const leads = (id: string) =>
    findMetric(evaluation, id)?.shown || evaluation.gates.some(({ metric }) => metric === id);
  const gated = measured.filter((id) => !usual.includes(id) && leads(id));
  const first = gated.find((id) => failing.includes(id) || failing.length === 0) ?? "f1";
  const ids = (usual.length > 0 ? [...usual, ...gated] : measured).slice(0, MOST_CLASS_METRICS);
  const metrics = ids.map((id) => {
    const metric = describeMetric(evaluation, id);
    return { ...metric, title: CLASS_TITLES.get(id) ?? metric.title };
  });
  return { metrics, ranking: metrics.find(({ id }) => id === first) ?? metrics[0] };
}

/** The leading metrics that slices have. They are ranked by the first. A slice of all the rows says nothing new. */
function sliceMetrics({ evaluation, leading, format }: View): PartMetric[] {
  return leading
    .filter((id) =>
      evaluation.slices.some(({ rows, metrics }) => rows !== evaluation.rows && Object.hasOwn(metrics, id)),
    )
    .slice(0, MOST_METRICS[format])
    .map((id) => describeMetric(evaluation, id));
}

/** How much better a class or slice got. It is negative for one that got worse. */
function gain({ metrics }: Part, { id, better }: PartMetric): number {
  return (measureDelta(metrics[id]) ?? 0) * (better === "lower" ? -1 : 1);
}

function fallenFirst<T extends Part>(parts: T[], metric: PartMetric): T[] {
  return parts.filter((part) => gain(part, metric) < 0).sort((a, b) => gain(a, metric) - gain(b, metric));
}

function isBeyondNoise({ interval }: Change): boolean {
  return interval !== null && (interval[0] > 0 || interval[1] < 0);
}

function describeFall(fallen: number, { title, better }: PartMetric, total: string): string {
  const verb = better === "lower" ? "rose" : "fell";
  return `${title} ${verb} in ${formatCount(fallen)} of ${total}`;
}

/** "F1 fell in 7 of 10 classes, most in `8` (0.912 → 0.704), …". With two classes the first table has said it. */
export function describeFallenClasses({ evaluation, raised }: View): string[] {
  const { classes } = evaluation;
  const { ranking } = classMetrics(evaluation);
  if (
    !ranking ||
    (hasSingleLabels(evaluation) && classes.length <= 2) ||
    raised.some((gate) => gate.class !== undefined)
  )
    return [];
  const fallen = fallenFirst(classes, ranking);
  if (fallen.length === 0) return [];
  const worst = fallen.slice(0, MOST_NAMED);
  const names = quoteNames(worst.map(({ label }) => label));
  const named = worst.map(
    ({ metrics }, index) => `${names[index]} (${transition(metrics[ranking.id], ranking.better).text})`,
  );
  const opening = describeFall(fallen.length, ranking, plural(classes.length, "class", "classes"));
  const link = fallen.length > worst.length ? ", most in" : ":";
  return [`${opening}${link} ${named.join(", ")}.`];
}

/** The same for slices. It names those that clearly fell, or else those with no interval, and never mere noise. */
export function describeFallenSlices(view: View): string[] {
  const { slices } = view.evaluation;
  const [ranking] = sliceMetrics(view);
  const sliceGate = view.raised.find((gate) => gate.slice !== undefined);
  if (!ranking || (sliceGate && sliceGate.status !== "warn")) return [];
  const fallen = fallenFirst(slices, ranking);
  const clear = fallen.filter(({ metrics }) => isBeyondNoise(metrics[ranking.id]!));
  if (fallen.length === 0 || (sliceGate && clear.length === 0)) return [];
  const opening = describeFall(fallen.length, ranking, plural(slices.length, "slice"));
  const candidates = clear.length > 0 ? clear : fallen.filter(({ metrics }) => !metrics[ranking.id]!.interval);
  if (candidates.length === 0) return [`${opening}, within the noise of each.`];
  const named = candidates.slice(0, MOST_NAMED).map(({ name, rows, metrics }) => {
    return `${quoteName(name)} (${plural(rows, "row")}, ${transition(metrics[ranking.id], ranking.better).text})`;
  });
  const link = fallen.length > named.length ? ", such as" : ":";
  return [`${opening}${link} ${named.join(", ")}.`];
}

function metricColumns(metrics: PartMetric[], { id, title, better }: PartMetric): TableColumn<Part>[] {
  const moved = (part: Part) => Boolean(measureDelta(part.metrics[id]));
  return [
    ...metrics.map((each) => ({
      title: each.title,
      cell: (part: Part) => transition(part.metrics[each.id], each.better),
    })),
    { title: `${title} change`, cell: (part) => (moved(part) ? difference(part.metrics[id], better) : "") },
    { title: "95% interval", cell: (part) => (moved(part) ? interval(part.metrics[id]) : "") },
  ];
}

/** Classes that fell come first, then those that gained, then those that stayed. A cut list ends with the best. */
function sortClasses(classes: ClassResult[], ranking: PartMetric, isCut: boolean): ClassResult[] {
  const sign = ranking.better === "higher" ? 1 : -1;
  return classes
    .map((each) => ({
      each,
      stayed: Number(!Object.values(each.metrics).some(measureDelta)),
      gained: gain(each, ranking),
      level: isCut ? sign * (each.metrics[ranking.id]?.head ?? 0) : 0,
    }))
    .sort((a, b) => a.stayed - b.stayed || a.gained - b.gained || a.level - b.level)
    .map(({ each }) => each);
}

export function classTable(view: View): Block[] {
  const { evaluation, maxRows, format } = view;
  const { metrics, ranking } = classMetrics(evaluation);
  if (!ranking) return [];
  const isCut = evaluation.classes.length > maxRows;
  return foldIfShown(view, isCut ? "Classes, worst first" : "Classes", detailRole(view), () =>
    table<ClassResult>(sortClasses(evaluation.classes, ranking, isCut), maxRows, [
      { title: "Class", align: "left", cell: ({ label }) => quoteName(label, LONGEST_NAME[format]) },
      // Where a row can hold several labels or entities, the support does not count rows.
      { title: hasSingleLabels(evaluation) ? "Rows" : "Support", cell: ({ support }) => formatCount(support) },
      ...metricColumns(metrics, ranking),
    ]),
  );
}

export function sliceTable(view: View): Block[] {
  const { evaluation, maxRows, format } = view;
  const metrics = sliceMetrics(view);
  const [ranking] = metrics;
  if (!ranking) return [];
  const sorted = evaluation.slices.toSorted((a, b) => gain(a, ranking) - gain(b, ranking));
  const columns: TableColumn<SliceResult>[] = [
    { title: "Slice", align: "left", cell: ({ name }) => quoteName(name, LONGEST_NAME[format]) },
    { title: "Rows", cell: ({ rows }) => formatCount(rows) },
    ...metricColumns(metrics, ranking),
  ];
  return foldIfShown(view, "Slices", "note", () =>
    table(sorted, maxRows, columns, sorted.length + evaluation.slicesOmitted),
  );
}
