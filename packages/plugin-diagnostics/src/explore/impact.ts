// Whether a segment's growth in loss shows in what the team measures, and shows less elsewhere.
import type { ComparedRows, MetricResult } from "@predgate/core";

/** A metric is clearly worse when it falls by 0.05, or, where lower is better, rises by 10%. */
const CLEAR_DROP = { higher: 0.05, lower: 0.1 };
/** A score that is low on all rows, such as a click rate, is clearly worse when it loses this share. */
const CLEAR_SHARE = 0.2;
/** Where no gated metric moves, the rows' own loss must grow by this share. */
const CLEAR_LOSS_GROWTH = 0.5;
/** The drop must be this many times the drop in the other rows. */
const CONTRAST = 2;

/** A new seed alone shifts the loss of whole regions by up to about this share, and enough rows make that significant. */
const SEED_EFFECT = 0.25;

export type Losses = ReturnType<ComparedRows["losses"]>;

type MetricValues = Pick<MetricResult, "title" | "better" | "scale" | "base" | "head">;

export interface Impact {
  /** The gated metrics in the segment and in the other rows. */
  inside: Record<string, MetricResult>;
  outside: Record<string, MetricResult>;
  /** The gated metric that shows the damage best. It is absent where only the rows' loss does. */
  metric?: string;
  worst: { inside: MetricValues; outside: MetricValues };
}

/** A share of the base for a loss and for a score on a scale beyond 1, and otherwise the plain difference. */
function measureDrop(sides: MetricValues | undefined): number {
  if (sides?.base == null || sides.head === null || sides.base === sides.head) return 0;
  const { base, head, better, scale = Math.max(1, Math.abs(base)) } = sides;
  return better === "lower" ? (head - base) / Math.abs(base) : (base - head) / scale;
}

function findClearDrop({ better, base, scale = 1 }: MetricValues, outside: MetricValues | undefined): number {
  const level = Math.max(Math.abs(base!), Math.abs(outside?.base ?? Infinity)) / scale;
  return better === "lower" ? CLEAR_DROP.lower : Math.min(CLEAR_DROP.higher, CLEAR_SHARE * level);
}

function isWeak(inside: MetricValues, outside: MetricValues | undefined, clearDrop: number): boolean {
  const drop = measureDrop(inside);
  return drop >= clearDrop && drop >= CONTRAST * measureDrop(outside);
}

function meanLoss({ base, head }: Losses, weights: Float64Array | null, rows: Int32Array): MetricValues {
  const sums = { weight: 0, base: 0, head: 0 };
  for (const row of rows) {
    const weight = weights?.[row] ?? 1;
    sums.weight += weight;
    sums.base += weight * base[row]!;
    sums.head += weight * head[row]!;
  }
  return { title: "Mean error", better: "lower", base: sums.base / sums.weight, head: sums.head / sums.weight };
}

function losesShare({ better, base, head }: MetricValues): boolean {
  return better === "higher" && base !== null && head !== null && base - head > SEED_EFFECT * Math.abs(base);
}

export function exceedsSeedEffect(compared: ComparedRows, losses: Losses, members: Int32Array): boolean {
  const loss = meanLoss(losses, compared.weights, members);
  // A measure's loss may be its value with the sign changed, of which a share means nothing.
  if (loss.base! < 0 || measureDrop(loss) >= SEED_EFFECT) return true;
  // Where most rows are missed anyway, as by a recommender, the loss has little room to grow, and the score tells.
  return loss.base! > 0.5 && Object.values(compared.measure(members)).some(losesShare);
}

/** `null` for a segment that is not clearly worse, or whose metrics fell about as much as everywhere else. */
export function measureImpact(compared: ComparedRows, members: Int32Array, others: Int32Array): Impact | null {
  const inside = compared.measure(members);
  const outside = compared.measure(others);
  const fallen = Object.keys(inside)
    .filter((id) => measureDrop(inside[id]) > 0)
    .sort((a, b) => measureDrop(inside[b]) - measureDrop(inside[a]));
  const metric = fallen.find((id) => isWeak(inside[id]!, outside[id], findClearDrop(inside[id]!, outside[id])));
  if (metric) return { inside, outside, metric, worst: { inside: inside[metric]!, outside: outside[metric]! } };
  if (fallen.length > 0) return null;
  // F1 and recall cannot fall in a segment with no positive row, however many false alarms it gains.
  const losses = compared.losses("plain");
  const worst = {
    inside: meanLoss(losses, compared.weights, members),
    outside: meanLoss(losses, compared.weights, others),
  };
  return isWeak(worst.inside, worst.outside, CLEAR_LOSS_GROWTH) ? { inside, outside, worst } : null;
}
