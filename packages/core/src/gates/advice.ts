import type { Finding } from "../finding.js";
import { findIntervals, unitName } from "../noise/intervals.js";
import { TAIL } from "../noise/quantiles.js";
import { countUnits, FEW_UNITS } from "../noise/units.js";
import { dropSign } from "../noise/weigh.js";
import { formatNumber, plural, quoteList } from "../wording.js";
import { isWithinNoise } from "./decide.js";
import { describeSpot } from "./explain.js";
import type { Judged } from "./metric-gates.js";
import type { Rules } from "./rules.js";

const NOT_TRAINING_NOISE =
  "This is sampling noise, from which rows are in the test set, and not training noise, from the seed.";
const FOR_RETRAINING = "For a model that each PR retrains, see `predgate tolerance` and `reference`.";

function couldBeNoise({ gate, spot, decision: { outcome, change, limit }, weighNoise }: Judged): boolean {
  if (outcome !== "worse") return false;
  // On so small a test set `noise: rows` would excuse any drop, and so is no advice.
  const [rows, ...otherRuns] = spot.scope.head;
  if (spot.slice === undefined && otherRuns.length === 0 && 2 ** -countUnits(rows!) > TAIL) return false;
  // A whole metric's interval is already known, and most often settles it without another pass over the rows.
  const [interval] = gate.name === gate.metric ? findIntervals(spot.scope, [spot.target]) : [];
  if (Array.isArray(interval) && interval.every((end) => dropSign(spot.target) * end > limit!)) return false;

  return isWithinNoise(spot, change, limit!, weighNoise());
}

/** A strict gate failed on a drop that noise could explain. */
function withinNoise(judged: Judged[]): Finding[] {
  const failed = judged.filter(({ gate }) => gate.status === "fail");
  const within = failed.filter(couldBeNoise);
  if (within.length === 0) return [];
  const names = within.map(({ gate }) => gate.name);
  const byRuns = within[0]!.spot.scope.base!.length > 1;
  const setting = byRuns ? "noise: runs" : "noise: rows";
  const all = within.length === failed.length;
  const isTolerant = within.some(({ decision }) => decision.limit! > 0);
  const drops = names.length > 1 ? `The drops in ${quoteList(names, 3)} are` : `The drop in ${quoteList(names)} is`;
  const source = byRuns ? "the spread between the base's runs" : "the test set's sampling noise";
  const relax = all
    ? `To allow for that, set \`${setting}\`.`
    : `With \`${setting}\`, the other gates would still fail.`;
  // Under a tolerance the drop itself may be beyond doubt, and only its excess could be noise.
  const claim = isTolerant ? `${drops} beyond the tolerance by less than ${source}.` : `${drops} within ${source}.`;
  const sentences = [claim, relax, ...(byRuns || isTolerant ? [] : [FOR_RETRAINING])];
  return [
    {
      code: "within-noise",
      severity: all ? "notice" : "info",
      title: all ? "This may be noise" : "Part of this may be noise",
      message: sentences.join(" "),
      data: { gates: names.slice(0, 100), setting },
    },
  ];
}

/** Under `noise`, how large a drop can pass, and that such drops add up unless there is a bound. */
function slipThrough(judged: Judged[]): Finding[] {
  const changes = judged.filter(({ gate, decision }) => gate.kind === "regression" && decision.limit !== undefined);
  const excused = changes.find(({ gate }) => gate.excuse === "noise");
  const example = excused ?? changes[0];
  const noise = example?.weighNoise();
  if (!example || !noise || noise.method === "none") return [];
  const { gate, spot, rule } = example;
  const largest = noise.method === "exact" ? null : gate.limit! + noise.margin;
  // With no better row, n worse ones have the chance 2⁻ⁿ.
  const provable = Math.min(FEW_UNITS, Math.ceil(Math.log2(noise.tests / TAIL)));
  const sentences = [
    largest === null
      ? `${describeSpot(spot)} can lose up to ${plural(provable - 1, unitName(spot.scope))}, or more where others are fixed, and still pass.`
      : `${describeSpot(spot)} can get worse by about ${formatNumber(largest)} and still pass.`,
  ];
  const bound = rule.gauge.better === "higher" ? "min" : "max";
  if (!judged.some((other) => other.gate.name === `${gate.name}.${bound}`)) {
    sentences.push(
      `Such drops add up over PRs: set a \`reference\`, or give \`${rule.gauge.id}\` a gate with a \`${bound}\`.`,
    );
  }
  if (noise.method !== "runs") sentences.push(NOT_TRAINING_NOISE);
  return [
    {
      code: "noise-allowance",
      severity: excused ? "notice" : "info",
      title: "What noise lets through",
      message: sentences.join(" "),
      data: { gate: gate.name, largestDrop: largest },
    },
  ];
}

function nothingGated(judged: Judged[]): Finding[] {
  if (judged.some(({ gate, rule }) => rule.level === "fail" && gate.status !== "skipped")) return [];
  const message = "Every gate on a metric is off, skipped or only warns, so a regression cannot fail this check.";
  return [{ code: "nothing-gated", severity: "notice", title: "No metric can fail", message }];
}

function askDirection(judged: Judged[]): Finding[] {
  const moved = judged.filter(
    ({ gate, rule }) => rule.gauge.eitherWay && gate.kind === "regression" && gate.status === "fail",
  );
  if (moved.length === 0) return [];
  const measures = [...new Set(moved.map(({ rule }) => rule.gauge.id))];
  const message =
    `Under \`better: same\`, ${quoteList(measures, 5)} may move neither way. If one direction is good, set ` +
    "`better` to `higher` or `lower`, which applies once merged.";
  return [{ code: "no-direction", severity: "notice", title: "Which way is better?", message, data: { measures } }];
}

/** What a reader should know about how far the gates of a comparison can be trusted. */
export function gateAdvice(judged: Judged[], { noise = "none" }: Rules): Finding[] {
  return [
    ...nothingGated(judged),
    ...askDirection(judged),
    ...(noise === "none" ? withinNoise(judged) : slipThrough(judged)),
  ];
}
