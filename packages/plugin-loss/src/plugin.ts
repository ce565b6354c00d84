import { InputError, type Plugin, type PluginOptions, quote, suggestion } from "@predgate/core";
import { lossFindings } from "./findings.js";
import { BRIER, LOG_LOSS } from "./probability-losses.js";
import { HALF_MSE, huberMetric, MAE, MAPE, MSE, R2, RMSE, WAPE } from "./regression-errors.js";

const DELTA = "huber-delta";

/** The losses as a predgate plugin. Its one option, `huber-delta`, is 1 by default. */
export function lossPlugin(options: PluginOptions = {}): Plugin {
  const unknown = Object.keys(options).find((key) => key !== DELTA);
  if (unknown !== undefined) {
    const hint = suggestion(unknown, [DELTA]) || ` The only option is ${quote(DELTA)}.`;
    throw new InputError(`There is no option ${quote(unknown)}.${hint}`);
  }
  const metrics = [LOG_LOSS, BRIER, RMSE, MAE, R2, MSE, HALF_MSE, huberMetric(DELTA, options[DELTA]), MAPE, WAPE];
  const ids = metrics.map(({ id }) => id);
  return { name: "@predgate/plugin-loss", metrics, diagnose: (context) => lossFindings(context, ids) };
}
