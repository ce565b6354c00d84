import { unitName } from "../noise/intervals.js";
import type { Change } from "../result.js";
import { formatNumber, plural, quote } from "../wording.js";
import { countRows, type Decision, type Noise } from "./decide.js";
import type { Spot } from "./expand.js";
import type { ResolvedRule } from "./resolve.js";
import { isWorse } from "./rules.js";

/** "Recall of `spam` in `language=de`". */
export function describeSpot({ target, class: label, slice }: Spot): string {
  const words = [target.gauge.title];
  if (label !== undefined) words.push(`of ${quote(label)}`);
  if (slice !== undefined) words.push(`in ${quote(slice)}`);
  return words.join(" ");
}

/** "dropped from 0.900 to 0.850". */
export function describeMove({ target }: Spot, change: Change): string {
  const [base, head] = [change.base!, change.head!];
  const { better, rowLoss } = target.gauge;
  const hasMoved = isWorse(head, base, better, !rowLoss) || isWorse(base, head, better, !rowLoss);
  if (!hasMoved) return `stayed at ${formatNumber(head)}`;
  const verb = head > base ? "rose" : "dropped";
  return `${verb} from ${formatNumber(base, head - base)} to ${formatNumber(head, head - base)}`;
}

function describeNoise({ scope }: Spot, noise: Noise, within: boolean): string {
  if (noise.method === "none") return `Noise cannot be allowed for without an interval: ${noise.why}.`;
  const side = within ? "within" : "beyond";
  // The exact test gives the reason unless the tolerance or an outlier decided against it.
  if (noise.method === "exact" && noise.proved !== within) {
    const units = plural(noise.changed, `changed ${unitName(scope)}`);
    const percent = Number((100 * noise.chance).toPrecision(2));
    return `That is ${side} noise: by chance ${units} would do this badly ${percent}% of the time.`;
  }
  const source = noise.method === "runs" ? "the spread between runs" : `${unitName(scope)} noise`;
  const widened = noise.tests > 1 ? `, over ${plural(noise.tests, "gate")}` : "";
  return `That is ${side} ${source}${widened}.`;
}

function explainBound(kind: "min" | "max", title: string, { outcome, change, limit = 0 }: Decision): string {
  const value = `${title} is ${formatNumber(change.head!, change.head! - limit)}`;
  if (outcome === "meets bound") return `${value}, which meets the ${kind} of ${limit}.`;
  const side = kind === "min" ? "under" : "over";
  const missed = `${value}, ${side} the ${kind} of ${limit}.`;
  if (outcome === "misses bound") return missed;
  return `${missed} The base misses it too, at ${formatNumber(change.base!, change.base! - limit)}.`;
}

/** The sentence or two that a gate gives as its reason. */
export function explain(rule: ResolvedRule, spot: Spot, decision: Decision): string {
  const { outcome, change, limit, noise } = decision;
  const title = describeSpot(spot);
  switch (outcome) {
    case "too small":
      return `${title} has ${plural(countRows(spot), "row")}, and \`min-rows\` is ${rule["min-rows"]}.`;
    case "undefined on both":
      return `${title} has no value on either side: ${change.reason}.`;
    case "nothing to get wrong":
      return `${title} has no value on the PR, which makes no mistake there.`;
    case "undefined": {
      const advice = change.base === null ? " Mend the data, or set this gate's `level` to `off`." : "";
      return `${title} is undefined on the PR: ${change.reason}.${advice}`;
    }
    case "base undefined":
      return `${title} is ${formatNumber(change.head!)}, with nothing to compare it with. On the base, ${change.reason}.`;
  }
  if (rule.kind !== "regression") return explainBound(rule.kind, title, decision);
  const move = `${title} ${describeMove(spot, change)}`;
  if (outcome === "no worse") return `${move}.`;
  if (outcome === "within tolerance") return `${move}, within the tolerance of ${rule.tolerance}.`;
  const beyond = limit! > 0 ? `${move}, by more than the tolerance of ${rule.tolerance}.` : `${move}.`;
  return noise ? `${beyond} ${describeNoise(spot, noise, outcome === "within noise")}` : beyond;
}
