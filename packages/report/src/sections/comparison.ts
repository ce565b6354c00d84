import { type Change, type Evaluation, formatCount, type Gate, quote } from "@predgate/core";
import { type Block, type Cell, list, note, paragraph, type Table, type TableColumn, table } from "../document.js";
import { gateClause, isMetricGate } from "./clauses.js";
import {
  describeReference,
  describeScope,
  findDirection,
  findMetric,
  isScoped,
  judgedNothing,
  letThroughGates,
  metricNoun,
  metricTitle,
  worstFirst,
} from "./gates.js";
import { type Direction, difference, figure, interval, isNumber, measureDelta, transition, value } from "./numbers.js";
import { isLetThrough, isRaised } from "./tick.js";
import { detailRole, foldIfShown, isBrief, type View } from "./view.js";

/** How many gates on classes, on slices or against the reference get a row in the first table. */
const EXTRA_ROWS = 5;
const INTERVAL = "95% interval";
const MOST_REASONS = 5;
const MOST_OTHER_METRICS = 100;

/** Other averages and near relatives of the metrics in the first table, which the comment leaves to the page. */
const VARIANT = /_(?:macro|micro|weighted)$|^(?:f1_of_macro_means|fbeta|kappa|iou|specificity|balanced_accuracy)$/;

interface Row {
  title: string;
  change: Change;
  better: Direction;
  gates: Gate[];
}

/** Whether a gate judges other values than those in its metric's row. */
function needsOwnRow(gate: Gate): boolean {
  return isMetricGate(gate) && !judgedNothing(gate) && (isScoped(gate) || gate.kind === "reference");
}

function metricRows(evaluation: Evaluation, ids: string[]): Row[] {
  const whole = evaluation.gates.filter((gate) => isMetricGate(gate) && !judgedNothing(gate) && !needsOwnRow(gate));
  return ids.map((id) => {
    const metric = findMetric(evaluation, id)!;
    const gates = whole.filter((gate) => gate.metric === id);
    return { title: metricTitle(evaluation, id), change: metric, better: findDirection(evaluation, id), gates };
  });
}

function findInterval({ classes, slices }: Evaluation, gate: Gate): Change["interval"] {
  if (!["regression", "damage"].includes(gate.kind) || (gate.class !== undefined && gate.slice !== undefined))
    return null;
  const part =
    gate.slice === undefined
      ? classes.find(({ label }) => label === gate.class)
      : slices.find(({ name }) => name === gate.slice);
  return part?.metrics[gate.metric!]?.interval ?? null;
}

function gateRow(evaluation: Evaluation, gate: Gate): Row {
  const { base = null, head = null } = gate;
  const since = gate.kind === "reference" ? ` since ${describeReference(gate)}` : "";
  return {
    title: metricTitle(evaluation, gate.metric!) + describeScope(gate) + since,
    change: { base, head, delta: measureDelta(gate), interval: findInterval(evaluation, gate) },
    better: findDirection(evaluation, gate.metric!),
    gates: [gate],
  };
}

/** What a gate holds its metric to, beyond "no worse". */
function describeTerms({ kind, limit, excuse, status }: Gate): string {
  if (excuse === "base-misses-too") return "no worse than the base";
  if (kind === "min") return isNumber(limit) ? `≥ ${limit}` : "";
  if (kind === "max") return isNumber(limit) ? `≤ ${limit}` : "";
  if (excuse === "noise") return "within noise";
  if (!limit || status === "pass") return "";
  return excuse === "tolerance" ? `within ${figure(limit)}` : `beyond ${figure(limit)}`;
}

function gateCell(evaluation: Evaluation, gates: Gate[]): string | Cell {
  const [worst] = worstFirst(gates);
  if (!worst) return "";
  const text = gates
    .filter(({ status }) => status === worst.status)
    .map(describeTerms)
    .filter(Boolean)
    .join(", ");
  // A tick would suggest that something was compared.
  if (evaluation.mode === "no-baseline" && worst.status === "pass") return `meets ${text}`;
  return {
    text,
    mark: gates.some((gate) => isRaised(evaluation, gate)) || worst.status === "skipped" ? worst.status : "pass",
  };
}

function metricTable(evaluation: Evaluation, rows: Row[], omitted: number): Table[] {
  const { mode, unchanged } = evaluation;
  const drifted = rows.some(({ gates }) => gates[0]?.kind === "reference");
  const head = ({ change }: Row) => value(change.head, measureDelta(change));
  const values: TableColumn<Row>[] =
    drifted || (mode === "compared" && !unchanged)
      ? [
          { title: drifted ? "Before" : "Base", cell: ({ change }) => value(change.base, measureDelta(change)) },
          { title: "PR", cell: head },
          { title: "Change", cell: ({ change, better }) => difference(change, better) },
          { title: INTERVAL, cell: ({ change }) => interval(change) },
        ]
      : [{ title: unchanged ? "Base and PR" : "Value", cell: head }];
  const columns: TableColumn<Row>[] = [
    { title: "Metric", align: "left", cell: ({ title, gates }) => ({ text: title, strong: gates.length > 0 }) },
    ...values,
    { title: "Gate", align: "left", cell: ({ gates }) => gateCell(evaluation, gates) },
  ];
  const tables = table(rows, rows.length, columns, rows.length + omitted);
  return tables.map((each) => ({ ...each, narrow: { secondLine: INTERVAL } }));
}

/** Why values or intervals are missing: each reason once, with the metrics that it applies to. */
function explainGaps(rows: Row[], label: string, findReason: (row: Row) => string | undefined): Block[] {
  const titles = new Map<string, string[]>();
  for (const row of rows) {
    const reason = findReason(row);
    if (reason) titles.set(reason, [...(titles.get(reason) ?? []), row.title]);
  }
  return [...titles].map(([reason, names]) => {
    const subject = names.length === rows.length ? "" : ` for ${names.join(", ")}`;
    return note(`${label}${subject}: ${reason.replace(/\.?$/, ".")}`);
  });
}

/** Whether a row says all that its gate's reason would. */
function speaksFor({ assumed }: Evaluation, { change, gates }: Row, gate: Gate): boolean {
  // A bound covers all of a side's rows, so its value can differ from the compared one.
  const visible = isNumber(gate.head) && gate.head === change.head && gate.status === worstFirst(gates)[0]!.status;
  if (gate.kind === "min" || gate.kind === "max") return visible;
  // Nothing in the config names this gate, so the reader is told why it fires.
  if (gate.kind === "damage") return false;
  // Noise is judged by the interval, unless there is none or it was widened for many gates.
  const byInterval = (assumed.noise ?? "none") === "none" || (change.interval !== null && !isScoped(gate));
  return visible && isNumber(gate.base) && byInterval;
}

/** Which gates get a row in the first table, which share one line, and which go in the fold. */
function placeGates({ evaluation, raised }: View): { listed: Gate[]; letThrough: Gate[]; folded: Gate[] } {
  // A slice that holds every row would only repeat its metric's row.
  const outcome = ({ metric, kind, status, base, head }: Gate) => JSON.stringify([metric, kind, status, base, head]);
  const ofWhole = new Set(evaluation.gates.filter((gate) => !isScoped(gate)).map(outcome));
  const isWholeSlice = (gate: Gate) =>
    evaluation.slices.some(({ name, rows }) => name === gate.slice && rows === evaluation.rows) &&
    ofWhole.has(outcome(gate));
  const gates = [...raised, ...letThroughGates(evaluation)].filter((gate) => needsOwnRow(gate) && !isWholeSlice(gate));
  const isExcused = (gate: Gate) => isScoped(gate) && (gate.excuse === "noise" || gate.excuse === "tolerance");
  const many = gates.filter(isExcused);
  const letThrough = many.length > 1 ? many : [];
  const others = many.length > 1 ? gates.filter((gate) => !isExcused(gate)) : gates;
  return { listed: others.slice(0, EXTRA_ROWS), letThrough, folded: [...others.slice(EXTRA_ROWS), ...letThrough] };
}

function summariseLetThrough(evaluation: Evaluation, gates: Gate[]): Block[] {
  const [largest] = gates;
  if (!largest) return [];
  const parts = [
    gates.some((gate) => gate.class !== undefined) && "classes",
    gates.some((gate) => gate.slice !== undefined) && "slices",
  ];
  const excuses = [...new Set(gates.map(({ excuse }) => excuse))].sort().join(" or the ");
  const drops = `${formatCount(gates.length)} drops in ${parts.filter(Boolean).join(" and ")}`;
  const example = gateClause(evaluation, { ...largest, excuse: undefined });
  const summary = paragraph(`${drops} are within the ${excuses}. The largest: ${example}.`);
  return [isLetThrough(evaluation, largest) ? summary : { ...summary, mark: "warn" }];
}

/** Where the PR stands against the reference, for the gates that have no row. */
function summariseReference(evaluation: Evaluation): Block[] {
  const held = evaluation.gates.filter(
    (gate) => gate.kind === "reference" && gate.metric !== null && gate.status === "pass" && !isScoped(gate),
  );
  if (held.length === 0) return [];
  const figures = held.slice(0, EXTRA_ROWS).map((gate) => {
    const { change, better } = gateRow(evaluation, gate);
    return `${metricNoun(evaluation, gate.metric!)} ${transition(change, better).text}`;
  });
  return [...new Set(held.slice(0, EXTRA_ROWS).map(describeReference))].map((name) => {
    const own = figures.filter((_, index) => describeReference(held[index]!) === name);
    return paragraph(`Against ${name}: ${own.join(", ")}.`);
  });
}

/** The reasons that the table cannot show. Gates on classes and slices are alike, so one reason stands for them all. */
function listReasons({ evaluation, raised }: View, rows: Row[]): Block[] {
  const rowless = raised.filter((gate) => gate.metric !== null && !needsOwnRow(gate));
  const findRow = (gate: Gate) => rows.find(({ gates }) => gates.includes(gate));
  const isUnexplained = (gate: Gate) => {
    const row = findRow(gate);
    return !row || !speaksFor(evaluation, row, gate);
  };
  const withOwnRow = rows.flatMap(({ gates }) => gates.filter((gate) => needsOwnRow(gate) && raised.includes(gate)));
  const gates = [...rowless.filter(isUnexplained), ...withOwnRow.filter(isUnexplained).slice(0, 1)];
  return list(gates, MOST_REASONS, ({ reason, name }) => reason || quote(name));
}

/** The first table, and what it cannot show. */
export function comparison(view: View): Block[] {
  const { evaluation, leading, maxRows } = view;
  const { listed, letThrough, folded } = placeGates(view);
  const whole = metricRows(evaluation, leading.slice(0, maxRows));
  const rows = [
    ...whole.filter(({ gates }) => gates.length > 0),
    ...listed.map((gate) => gateRow(evaluation, gate)),
    ...whole.filter(({ gates }) => gates.length === 0),
  ];
  const hasRaisedGate = ({ gates }: Row) => gates.some((gate) => isRaised(evaluation, gate));
  return [
    ...metricTable(evaluation, rows, folded.length - letThrough.length),
    ...listReasons(view, rows),
    ...summariseLetThrough(evaluation, letThrough),
    ...summariseReference(evaluation),
    ...explainGaps(whole, "No value", (row) => (hasRaisedGate(row) ? undefined : row.change.reason)),
    ...explainGaps(whole, "No interval", (row) => (hasRaisedGate(row) ? row.change.noInterval : undefined)),
  ];
}

/** The raised gates that the first table had no room for. */
export function furtherGates(view: View): Block[] {
  return foldIfShown(view, "More gates on classes and slices", "reference", () => {
    const { folded } = placeGates(view);
    const rows = folded.slice(0, view.maxRows).map((gate) => gateRow(view.evaluation, gate));
    return metricTable(view.evaluation, rows, folded.length - rows.length);
  });
}

export function otherMetrics(view: View): Block[] {
  const { evaluation, leading, maxRows } = view;
  return foldIfShown(view, "Other metrics", detailRole(view), () => {
    // One metric can have two ids, such as `recall` and `recall_at_10`.
    const identify = (id: string) => JSON.stringify(findMetric(evaluation, id), ["title", "base", "head"]);
    const inFirstTable = new Set(leading.slice(0, maxRows).map(identify));
    const ids = Object.keys(evaluation.metrics).filter((id) => !inFirstTable.has(identify(id)));
    const wanted = isBrief(view) ? ids.filter((id) => !VARIANT.test(id)) : ids;
    const rows = metricRows(evaluation, wanted.slice(0, MOST_OTHER_METRICS));
    return [
      ...metricTable(evaluation, rows, ids.length - rows.length),
      ...explainGaps(rows, "No value", ({ change }) => change.reason),
      ...explainGaps(rows, "No interval", ({ change }) => (evaluation.unchanged ? undefined : change.noInterval)),
    ];
  });
}
