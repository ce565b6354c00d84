import { type Finding, type FindingTable, quote, quoteList } from "@predgate/core";
import type { Rules } from "../cut-offs.js";
import { fitFindings } from "../fit/findings.js";
import { exceeds, judgeFit } from "../fit/verdict.js";
import { sentences } from "../wording.js";
import { bestSetting, NO_TRAINING_ERRORS } from "./best-setting.js";
import { drawChart } from "./chart.js";
import { type Curve, type CurveKind, settingName, settingText } from "./curve.js";
import { isCap, isInverseStrength, leastUseful } from "./names.js";
import { isComplete, lowest, type Point, untrainedError, type ValidatedPoint } from "./points.js";

const TABLE_ROWS = 15;
const LISTED = 100;

type Mark = "best" | "within noise" | "underfits" | "overfits" | "worse";

/** The first point, if it means "no limit": a lone −1, or a cap of 0 that trains no worse than the next one. */
function findUnlimited(curve: Curve, kind: CurveKind, [first, next]: ValidatedPoint[]): ValidatedPoint | undefined {
  if (kind !== "capacity" || Number(next!.x) <= 0) return undefined;
  const lifted = first!.x === 0 && isCap(curve.name) && (first!.train ?? 0) <= (next!.train ?? 0);
  return first!.x === -1 || lifted ? first : undefined;
}

/** From the simplest model to the most flexible, or `null` where x does not say which is which. */
function byFlexibility(curve: Curve, kind: CurveKind, points: ValidatedPoint[]): ValidatedPoint[] | null {
  if (kind === "sweep") return null;
  return kind === "regularisation" && !isInverseStrength(curve.name) ? points.toReversed() : points;
}

/** A worse setting underfits when its training error is worse too. If that is level, its side of the best decides. */
function markSettings(
  points: ValidatedPoint[],
  ordered: ValidatedPoint[] | null,
  best: ValidatedPoint,
  rules: Rules,
): Map<Point, Mark> {
  const bestPlace = ordered?.indexOf(best) ?? 0;
  const markSetting = ({ train, validation }: ValidatedPoint, place: number): Mark => {
    const level = !exceeds(validation, best.validation, rules.flatMargin);
    if (level || validation - best.validation <= best.validationNoise) return "within noise";
    if (train !== null && best.train !== null) {
      if (exceeds(train, best.train, rules.flatMargin)) return "underfits";
      if (exceeds(best.train, train, rules.flatMargin)) return "overfits";
    }
    if (ordered) return place < bestPlace ? "underfits" : "overfits";
    return train === null ? "worse" : "overfits";
  };
  return new Map(
    (ordered ?? points).map((point, place) => [point, point === best ? "best" : markSetting(point, place)]),
  );
}

/** The rows around the best. */
function tabulate(curve: Curve, points: ValidatedPoint[], best: ValidatedPoint, marks: Map<Point, Mark>): FindingTable {
  const first = Math.max(0, Math.min(points.indexOf(best) - (TABLE_ROWS >> 1), points.length - TABLE_ROWS));
  return {
    columns: [quote(curve.name), "Training", "Validation", "Against the best"],
    rows: points
      .slice(first, first + TABLE_ROWS)
      .map((point) => [quote(settingText(point.x)), point.train, point.validation, marks.get(point)!]),
  };
}

export function sweepFindings(curve: Curve, kind: CurveKind, rising: ValidatedPoint[], rules: Rules): Finding[] {
  const unlimited = findUnlimited(curve, kind, rising);
  const points = unlimited ? [...rising.slice(1), unlimited] : rising;
  const best = lowest(points);
  const ordered = byFlexibility(curve, kind, points);
  const marks = markSettings(points, ordered, best, rules);
  const marked = (mark: Mark) => points.filter((point) => marks.get(point) === mark).map(({ x }) => x);
  const [underfit, overfit] = [marked("underfits"), marked("overfits")];
  const simplest = ordered?.find((point) => point === best || marks.get(point) === "within noise");
  const neighbour = best === points[0] ? points[1] : best === points.at(-1) ? points.at(-2) : undefined;
  const atLeast = best === points[0] && (best.x === 0 || best.x === leastUseful(curve.name, kind));
  const atLimit = atLeast || best === unlimited || !Number.isFinite(best.x);
  const stillFalling = neighbour && !atLimit && marks.get(neighbour) !== "within noise";
  const simpler = kind === "capacity" ? "smallest" : "most regularised";
  const remarks = sentences(
    underfit.length > 0 && `The model underfits at ${quoteList(underfit.map(settingText), 5)}.`,
    overfit.length > 0 && `The model overfits at ${quoteList(overfit.map(settingText), 5)}.`,
    simplest &&
      simplest !== best &&
      `The ${simpler} model within noise of the best is ${settingName(curve, simplest.x)}.`,
    stillFalling && "The best is at the end of the sweep, so try going further.",
  );
  const data = {
    simplest: simplest?.x ?? null,
    underfit: underfit.slice(0, LISTED),
    overfit: overfit.slice(0, LISTED),
  };
  const shade = (point: Point) => (marks.get(point)?.endsWith("fits") ? marks.get(point) : undefined);
  const found = {
    ...bestSetting(curve, best, remarks, data),
    table: tabulate(curve, points, best, marks),
    chart: drawChart(curve, kind, points, { ...rules, best, shade }),
  };
  if (!isComplete(best)) return [found, NO_TRAINING_ERRORS];
  const verdict = judgeFit({ ...best, untrained: untrainedError(points) }, rules);
  const where = `at the best setting, ${settingName(curve, best.x)}`;
  return [found, ...fitFindings(best, verdict, rules, { measure: curve.measure ?? "error", where })];
}
