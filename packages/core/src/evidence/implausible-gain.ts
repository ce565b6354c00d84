// A gain can be too good to be true: the truth has leaked into the predictions, or a measure has changed its meaning.
import type { Finding } from "../finding.js";
import type { Gauge } from "../measure/gauge.js";
import { measureChange, type Scope } from "../measure/scope.js";
import type { Gate } from "../result.js";
import { numbersIn } from "../rows/column.js";
import { namesDuration } from "../rows/column-names.js";
import { countAt, type Rows, rowsWhere } from "../rows/rows.js";
import { formatCount, formatNumber, quote } from "../wording.js";

const FEWEST_ERRORS = 20;

/** The tops of the scales that judges and raters use. */
const TOPS = [1, 5, 10];

/** A change of unit, or from a share to a percentage, multiplies by more than this. */
const NEW_UNIT = 20;

/** Between a longer scale, such as 0 to 20 or 0 to 50, and a percentage, the mean and the top both move this many times. */
const RESCALED = { higher: 1.9, lower: 3.5 };

/** Speeds and amounts have no scale to leave. */
const UNBOUNDED = /throughput|speed|token|cost|memory|per_s|[fqrt]ps/i;

/** What rounding to single precision leaves of a copied truth, as a share of the base's largest loss in its first rows. */
const ROUNDING = { share: 1e-5, rows: 100 };

type LossOf = (rows: Rows) => (position: number) => number;

function warn(doubt: string, message: string, data: Finding["data"]): Finding[] {
  return [{ code: "implausible-gain", severity: "warning", title: "Too good to be true?", doubt, message, data }];
}

function findNoErrors({ base, head }: Scope, lossOf: LossOf, perfect: number, what: string): Finding[] {
  const lossBefore = lossOf(base![0]!);
  const opening = base![0]!.picked.slice(0, ROUNDING.rows);
  const slack = ROUNDING.share * opening.reduce((most, _, row) => Math.max(most, lossBefore(row) - perfect || 0), 0);
  const countErrors = (rows: Rows): number => {
    const lossAt = lossOf(rows);
    const wrong = rowsWhere(rows.length, (position) => lossAt(position) > perfect + slack);
    return countAt(rows, wrong);
  };
  const errors = head.some((rows) => countErrors(rows) > 0) ? 0 : Math.min(...base!.map(countErrors));
  if (errors < FEWEST_ERRORS) return [];
  const message = "Check that the truth has not leaked into the predictions, and that the model still makes them.";
  return warn(`the PR removes all ${formatCount(errors)} ${what}`, message, { errors });
}

function findRange(runs: Rows[], id: string): { least: number; most: number; isYesOrNo: boolean } {
  const range = { least: Infinity, most: -Infinity, isYesOrNo: true };
  for (const value of numbersIn(runs[0]!.measures[id]!)) {
    if (Number.isNaN(value)) continue;
    range.least = Math.min(range.least, value);
    range.most = Math.max(range.most, value);
    range.isYesOrNo &&= value === 0 || value === 1;
  }
  return range;
}

function checkMeasure(scope: Scope, gauge: Gauge): Finding[] {
  const { id, better } = gauge;
  const { base, head } = measureChange(scope, { gauge });
  if (base === null || head === null || (better === "higher" ? head <= base : head >= base)) return [];
  const [was, is] = [findRange(scope.base!, id), findRange(scope.head, id)];
  const top = TOPS.find((top) => top >= was.most);
  const best = better === "higher" ? top : 0;
  const isFlawless = is.least === best && is.most === best && (was.isYesOrNo || was.least < was.most);
  const [short, long] = better === "higher" ? [was.most, is.most] : [is.most, was.most];
  const factor = Math.min(long / short, Math.max(head / base, base / head));
  const isRescaled = long > 50 && long <= 100 && short > 1 && factor >= RESCALED[better] && !UNBOUNDED.test(id);
  const passesEnd =
    better === "higher"
      ? is.most >= (top ? 1.5 * top : NEW_UNIT * was.most) || (was.most < 0 && is.most >= 0)
      : (was.least >= 0 && is.least < 0) ||
        (is.least === 0 && (was.least >= 10 || (was.least > 0 && namesDuration(id)))) ||
        (was.most > 1 && head > 0 && base >= NEW_UNIT * head);
  const leavesScale = passesEnd || (isRescaled && !namesDuration(id));
  if (!leavesScale) return isFlawless ? findNoErrors(scope, gauge.rowLoss!, -best, `failures of ${quote(id)}`) : [];
  const span = ({ least, most }: typeof was): string => `from ${formatNumber(least)} to ${formatNumber(most)}`;
  const message =
    `On the base ${quote(id)} runs ${span(was)}, and in the PR ${span(is)}. Check that it has the same unit and scale, ` +
    "and that a failed row is left blank, not given a number such as −1.";
  return warn(`${quote(id)} improved by leaving the base's scale`, message, { measure: id });
}

/** Warning `implausible-gain`. A measure with no gate, such as a latency that a cache takes to 0, earns no tick. */
export function findImplausibleGains(scope: Scope, gates: Gate[]): Finding[] {
  const { task } = scope;
  const gated = task.gauges.filter(({ id, rowLoss }) => rowLoss && gates.some(({ metric }) => metric === id));
  const measures = gated.flatMap((gauge) => checkMeasure(scope, gauge));
  const hasOutput = scope.head[0]!.file.output.length > 0;
  return [...(hasOutput ? findNoErrors(scope, task.loss, 0, "errors") : []), ...measures];
}
