// One step's numbers. They come from the same code as a result's, but with no gate, finding or changed row.
import type { Rules } from "@predgate/core";
import {
  appliesToEither,
  changesTestSet,
  changesWithIntervals,
  type Gauge,
  measureChange,
  measureWhole,
  type Prepared,
  trueClasses,
} from "@predgate/core/internal";
import { chooseClassMetric, type Measurement, NO_SHARED_ROWS, withoutChanges } from "../chain.js";

/** The default gates come before the config's own, as in a result. */
function findFirstGated(gauges: Gauge[], { gates = [] }: Rules): Gauge {
  const overall = gates.filter((gate) => gate.class === undefined);
  const isOff = ({ id }: Gauge) => overall.some(({ metric, level }) => metric === id && level === "off");
  const named = [...overall, ...gates].flatMap(({ metric }) => gauges.filter(({ id }) => id === metric));
  return [...gauges.filter(({ gated }) => gated), ...named].find((gauge) => !isOff(gauge)) ?? gauges[0]!;
}

function measureClasses({ compared, whole }: Prepared, gauge: Gauge | undefined): Measurement["classes"] {
  if (!gauge) return new Map();
  const changes = trueClasses({ ...whole, base: null, memo: new Map() }).map((label) => {
    const [{ head: value }, { delta }] = [
      measureChange(whole, { gauge, label }),
      measureChange(compared, { gauge, label }),
    ];
    return [whole.task.classes!.labels[label]!, { value, delta }] as const;
  });
  return new Map(changes);
}

export function measureStep(prepared: Prepared, rules: Rules): Measurement {
  const { compared, whole, asSaved: { pairing } = prepared } = prepared;
  const isNamed = ({ id }: Gauge) => rules.gates?.some(({ metric }) => metric === id);
  const gauges = compared.task.gauges.filter((gauge) => isNamed(gauge) || appliesToEither(gauge, compared));
  const { id: metric } = findFirstGated(gauges, rules);
  const ofClasses = gauges.filter(({ perClass }) => perClass === "listed").map(({ id }) => id);
  const classMetric = chooseClassMetric(metric, ofClasses);
  const isNewTestSet = pairing !== null && changesTestSet(pairing);
  const isUnpaired = isNewTestSet && !compared.paired;

  const targets = isUnpaired ? [] : gauges.map((gauge) => ({ gauge }));
  const changes = changesWithIntervals(compared, targets);
  const measured: Measurement = {
    ...measureWhole(whole, gauges),
    about: Object.fromEntries(
      gauges.map((gauge) => {
        const { id, title, better, neutral, eitherWay } = gauge;
        return [id, { title, better, shown: Boolean(gauge.shown || isNamed(gauge)), neutral, eitherWay }];
      }),
    ),
    metric,
    metrics: Object.fromEntries(changes.map((change, index) => [gauges[index]!.id, change])),
    testSet: isNewTestSet ? "changed" : "same",
    unpaired: null,
    classMetric,
    classes: measureClasses(
      prepared,
      gauges.find(({ id }) => id === classMetric),
    ),
  };
  return isUnpaired ? withoutChanges(measured, NO_SHARED_ROWS) : measured;
}
