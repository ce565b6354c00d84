// What every metric says of itself, whichever task or plugin it comes from.

/** A metric's value. `{ undefined: reason }` says why there is none; `null`, NaN and infinities count as that too. */
export type Measured = number | null | { undefined: string };

export interface MetricInfo {
  /** Lower case letters, digits and underscores. Unique among all plugins. */
  id: string;
  title: string;
  better: "higher" | "lower";
  /** What a perfect score is, where that is not 1: 100 for BLEU. It sets how large a drop counts as clearly worse. */
  scale?: number;
  /** Whether it may not get worse unless the settings say otherwise. Default false. */
  gated?: boolean;
  /** Whether reports put it in their first table even when no gate names it. Default false. */
  shown?: boolean;
}

/** A metric's description, without its functions. */
export function describeMetric({ id, title, better, scale, gated, shown }: MetricInfo): MetricInfo {
  return { id, title, better, scale, gated, shown };
}
