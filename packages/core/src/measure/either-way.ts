import type { Gauge } from "./gauge.js";
import { measureChange, type Scope } from "./scope.js";

/** For a measure with `better: same`: the gauge for which its move in these rows is the worse direction. */
export function faceAgainstMove(gauge: Gauge, scope: Scope): Gauge {
  const delta = gauge.eitherWay && scope.base ? measureChange(scope, { gauge }).delta : null;
  const better = delta !== null && delta > 0 ? "lower" : "higher";
  if (!delta || better === gauge.better) return gauge;
  const rowLoss: Gauge["rowLoss"] = (rows) => {
    const lossAt = gauge.rowLoss!(rows);
    return (position) => -lossAt(position);
  };
  return { ...gauge, better, rowLoss };
}
