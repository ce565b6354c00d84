import type { Finding } from "../finding.js";
import { countRows } from "../gates/decide.js";
import { nameSpot, type Spot } from "../gates/expand.js";
import { describeMove, describeSpot } from "../gates/explain.js";
import type { Judged } from "../gates/metric-gates.js";
import { appliesToEither } from "../gates/resolve.js";
import type { Rules, Tolerance } from "../gates/rules.js";
import type { Gauge } from "../measure/gauge.js";
import { measureChange, type Scope } from "../measure/scope.js";
import type { Gate } from "../result.js";
import { namesDuration } from "../rows/column-names.js";
import { plural, quote } from "../wording.js";
import { asClause, COLLAPSE, type Drop, findClearDrops, measureDrop } from "./clear-drops.js";
import { damageGate, findDamage, listDamageMetrics, pickJudgedParts } from "./damage.js";
import { isInTables, listParts, type Part } from "./parts.js";

/** Fewer rows can never be told from noise, so they are not looked at. */
const FEWEST_ROWS = 6;
const MOST_LISTED = 20;

function isTradedForF1({ scope, target }: Spot): boolean {
  const f1 = scope.task.gauges.find(({ id }) => id === "f1");
  return (
    target.gauge.id === "precision" &&
    f1 !== undefined &&
    (measureChange(scope, { ...target, gauge: f1 }).delta ?? -1) >= 0
  );
}

/** The gates speak for the positive class, and some false alarms are its price. Only a collapse of the other counts. */
function isPriceOfPositive({ spot, size }: Drop): boolean {
  return spot.class !== undefined && typeof spot.scope.task.classes?.positive === "number" && size < COLLAPSE;
}

/**
 * Whether another run alone could raise a loss that nobody gates by this much. That moves all rows at once, so their
 * interval cannot show it. A busy machine slows every answer, and a new seed can raise a part's log loss by a fifth.
 */
function isRunEffect({ spot, change, harm, size }: Drop, judged: Judged[]): boolean {
  const { gauge } = spot.target;
  if (gauge.better !== "lower" || judged.some(({ rule }) => rule.gauge === gauge)) return false;
  if (namesDuration(gauge.id)) return harm < change.base!;
  return "family" in spot && size < COLLAPSE;
}

/**
 * Whether a drop only repeats one that a gate on all rows tolerates. A loss that grows evenly does so in every slice and
 * in the task's other losses, such as MAE beside RMSE. R² is RMSE on another scale.
 */
function repeatsGate({ spot, change, harm, least }: Drop, overall: Judged[]): boolean {
  const { gauge } = spot.target;
  const rmse = gauge.id === "r2" && overall.find(({ gate }) => gate.name === "rmse");
  if (rmse) return repeatsGate(measureDrop({ ...spot, target: rmse.spot.target }), overall);
  if (gauge.better !== "lower") return false;
  // A classifier's log loss sees confident errors that its Brier score hardly does, so it speaks for itself.
  const isOwnError = ({ better, rowLoss }: Gauge): boolean =>
    better === "lower" && !rowLoss && !spot.scope.task.classes;
  const isSibling = ({ rule }: Judged): boolean => isOwnError(rule.gauge) && isOwnError(gauge);
  const { decision } = overall.find(({ rule }) => rule.gauge === gauge) ?? overall.find(isSibling) ?? {};
  if (decision?.outcome !== "within tolerance") return false;
  const growth = decision.change.delta! / Math.abs(decision.change.base!);
  return Number.isFinite(growth) && harm - growth * Math.abs(change.base!) < least;
}

function gateLine({ target, class: label, slice }: Spot): string {
  const keys = Object.entries({ class: label, slice }).filter(([, value]) => value !== undefined);
  // YAML's escape for a backtick survives being shown as code.
  const parts = keys.map(([key, value]) => `, ${key}: ${JSON.stringify(value).replaceAll("`", "\\x60")}`);
  return quote(`{ metric: ${target.gauge.id}${parts.join("")} }`, 1000);
}

function settleDrop(spot: Spot | Part, { gates = [] }: Rules): string {
  // A second gate on the same rows would be an error.
  if (gates.some((gate) => gate.level === "off" && gate.metric === nameSpot(spot) && !(gate.slice ?? gate.class)))
    return "Its gate is off. To fail on such a drop or to allow it, replace `level: off` with a `tolerance`";
  if ("isSplit" in spot) return `To gate those rows, add an evaluation with ${quote(spot.slice!.replace("=", ": "))}`;
  return `To fail on such a drop, add ${gateLine(spot)} to \`gates\`. To allow it, give that gate a \`tolerance\``;
}

function ungatedFinding(found: (Pick<Drop, "spot" | "change"> & { event: string })[], rules: Rules): Finding[] {
  const [first, ...others] = found;
  if (!first) return [];
  const sentences = found.slice(0, 3).map(({ spot, event }) => `${describeSpot(spot)} ${event}.`);
  if (found.length > 3) sentences.push(`${plural(found.length - 3, "more is", "more are")} clearly worse.`);
  const drops = found
    .slice(0, MOST_LISTED)
    .map(({ spot, change: { base, head } }) => ({ name: nameSpot(spot), base, head }));
  return [
    {
      code: "ungated-drop",
      severity: "warning",
      title: "Worse where no gate looks",
      doubt: asClause(first.spot, first.event),
      message: sentences.join(" "),
      remedies: [settleDrop(first.spot, rules)],
      data: { drops, count: others.length + 1 },
      ...(found.length > 3 && {
        table: {
          columns: ["Metric", "Base", "PR"],
          rows: drops.map(({ name, base, head }) => [quote(name), base, head]),
        },
      }),
    },
  ];
}

/** The tolerance of a metric's gate on all rows, or else the evaluation's. */
function findTolerance({ id, partOf = id }: Gauge, judged: Judged[], rules: Rules): Tolerance {
  const rule = judged.find(({ gate }) => gate.name === partOf)?.rule;
  return rule?.kind === "regression" ? rule.tolerance : (rules.tolerance ?? 0);
}

/** The shown metrics, on all rows and in each part. Only the `searched` ones get their classes and slices. */
function listSpots(scope: Scope, heldOut: Map<string, Scope>, judged: Judged[], searched: (gauge: Gauge) => boolean) {
  const named = new Set(judged.map(({ rule }) => rule.gauge));
  const shown = scope.task.gauges.filter(
    (gauge) =>
      (gauge.shown || gauge.gated || named.has(gauge)) &&
      !gauge.neutral &&
      !gauge.partOf &&
      appliesToEither(gauge, scope),
  );
  return {
    wholes: shown.map((gauge): Spot => ({ scope, target: { gauge } })),
    parts: shown.flatMap((gauge) =>
      listParts(gauge, scope, heldOut).filter((part) => searched(gauge) || !isInTables(part)),
    ),
  };
}

/** Whether two drops are in the same part, whatever their metrics. */
function isSamePart({ spot: a }: Drop, { spot: b }: Drop): boolean {
  return a.class === b.class && a.slice === b.slice && ((a.class ?? a.slice) !== undefined || a === b);
}

/** Finds what is clearly worse or lost though no gate covers it. That gives gate `damage`, and a warning of the rest. */
export function findUngatedDrops(
  { compared, whole }: Record<"compared" | "whole", Scope>,
  heldOut: Map<string, Scope>,
  judged: Judged[],
  rules: Rules,
): { gates: Gate[]; findings: Finding[]; doubted?: Spot } {
  const overall = judged.filter(({ gate }) => gate.name === gate.metric);
  const hasFailed = overall.some(({ gate }) => gate.status === "fail");
  const forDamage = listDamageMetrics(judged, rules);
  // A model that fails a gate on all its rows is worse in much else too, and the tables name its worst parts.
  const { wholes, parts } = listSpots(compared, heldOut, judged, (gauge) => !hasFailed || forDamage.includes(gauge));
  const covered = new Set(judged.filter(({ gate }) => gate.status !== "skipped").map(({ gate }) => gate.name));
  const isOpen = (spot: Spot): boolean => countRows(spot) >= FEWEST_ROWS && !covered.has(nameSpot(spot));
  const drops = findClearDrops(
    [...wholes, ...parts].filter(isOpen),
    (gauge) => findTolerance(gauge, overall, rules),
    (gauge) => gauge.gated === true || judged.some(({ rule }) => rule.gauge === gauge),
  );
  const inParts = drops.filter((drop): drop is Drop<Part> => "family" in drop.spot);

  const judgedParts = pickJudgedParts(parts, forDamage, { compared, whole }, rules);
  const damaged = findDamage(inParts, new Set(judgedParts.filter(isOpen)));
  const others = [...drops.filter(({ spot }) => !("family" in spot)), ...inParts].filter(
    (drop) =>
      !isTradedForF1(drop.spot) &&
      !isPriceOfPositive(drop) &&
      !isRunEffect(drop, judged) &&
      !repeatsGate(drop, overall) &&
      !damaged.some((each) => isSamePart(each, drop)),
  );
  const lost = wholes
    .filter(isOpen)
    .map(measureDrop)
    .filter(({ change }) => change.base !== null && change.head === null);
  const found = [
    ...lost.map((drop) => ({ ...drop, event: `can no longer be measured: ${drop.change.reason}` })),
    ...others.map((drop) => ({ ...drop, event: describeMove(drop.spot, drop.change) })),
  ];
  const findings = ungatedFinding(found, rules);
  const isAside = lost.length === 0 && (hasFailed || (damaged.length > 0 && rules.damage !== "warn"));
  const severity = inParts.every(({ spot }) => isInTables(spot)) ? "info" : "notice";
  return {
    gates: judgedParts.length > 0 ? [damageGate(damaged, rules)] : [],
    findings: isAside ? findings.map(({ doubt: _, ...finding }) => ({ ...finding, severity })) : findings,
    // The listed rows follow this drop where it makes the headline.
    doubted: isAside ? undefined : found[0]?.spot,
  };
}
