import type { Gauge } from "../measure/gauge.js";
import { makeScope, measureChange, type Scope } from "../measure/scope.js";
import { sameTally } from "../pairing/match.js";
import type { Pairing } from "../pairing/pair.js";
import type { Evaluation } from "../result.js";
import { rowCount } from "../rows/rows.js";

export function changesTestSet({ differences, whole: { paired, base, head } }: Pairing): boolean {
  return differences !== null || !(paired || sameTally(base[0]!, head[0]!));
}

/** The PR's metrics on all of its rows, and not only on those that it is compared on. */
export function measureWhole({ task, head }: Scope, gauges: Gauge[]): NonNullable<Evaluation["newTestSet"]> {
  const alone = makeScope(task, { base: null, head, paired: false });
  const values = gauges.map((gauge) => [gauge.id, measureChange(alone, { gauge }).head]);
  return { rows: rowCount(head[0]!), values: Object.fromEntries(values) };
}
