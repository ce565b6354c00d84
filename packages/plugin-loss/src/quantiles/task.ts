import type { Scorer, TaskDefinition, TaskRows, TaskSetup } from "@predgate/core";
import { explainLevels, noteAdded, noteCrossing } from "./findings.js";
import { arrange, readForecast } from "./forecast.js";
import { isQuantileColumn } from "./levels.js";
import { type Compared, findCompared, listMetrics, listSums, rowTallier } from "./metrics.js";

const short = (value: number): string => String(Number(value.toPrecision(6)));

function makeScorer(rows: TaskRows, compared: Compared): Scorer {
  const forecast = readForecast(rows);
  return {
    score: rowTallier(forecast, compared),
    show(row) {
      const quantiles = [...forecast.quantiles].map(([level, values]) => `q${level} ${short(values[row]!)}`);
      const point = forecast.point ? [`point ${short(forecast.point[row]!)}`] : [];
      return { truth: short(forecast.truth[row]!), output: [...quantiles, ...point].join(", ") };
    },
  };
}

function setUp([first]: TaskRows[]): TaskSetup {
  const compared = findCompared(readForecast(first!));
  return {
    sums: listSums(compared),
    metrics: listMetrics(compared),
    scorer: (rows) => makeScorer(rows, compared),
    explain: ({ base, head }) => [
      ...(base ? explainLevels(base, head, compared) : []),
      ...noteCrossing(base, head),
      ...noteAdded(readForecast(head.rows), compared),
    ],
  };
}

export const QUANTILES: TaskDefinition = {
  id: "quantiles",
  options: ["quantiles"],
  ownOptions: ["quantiles"],
  roles: {
    label: { of: "test-set", shape: "number" },
    // It is optional only so that `arrange` can say how to name the columns.
    quantiles: { of: "model", shape: { record: {} }, optional: true, claims: isQuantileColumn },
    prediction: { of: "model", shape: "number", optional: true, names: ["forecast", "mean"] },
  },
  arrange,
  setUp,
};
