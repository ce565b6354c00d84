import { type Metric, type Plugin, type PluginOptions, quote, type Sample } from "@predgate/core";
import { validate } from "../problems.js";
import { checkFindings, guardMembers, pluginError, refuseAsync } from "./faults.js";
import { pluginSchema, recognitionSchema } from "./shapes.js";

function checkRows(values: unknown, key: string, { length }: Sample): void {
  const fits = typeof values === "object" && values !== null && (values as ArrayLike<number>).length === length;
  const isUndefined = key === "perRow" && typeof (values as { undefined?: unknown } | null)?.undefined === "string";
  if (!fits && !isUndefined) throw new Error(`${key} must return one number for each of the ${length} rows`);
}

/** `[1, null]` would sum as if the gap were 0, so anything that is not a number becomes NaN. */
function asNumbers(values: unknown): unknown {
  return Array.isArray(values)
    ? Float64Array.from(values, (value) => (typeof value === "number" ? value : Number.NaN))
    : values;
}

function guardMetric(metric: Metric, plugin: string): Metric {
  return guardMembers(metric, (key, work, given) => {
    try {
      const result = refuseAsync(work(), key);
      if (key !== "perRow" && key !== "influence") return result;
      checkRows(result, key, given![0] as Sample);
      return asNumbers(result) as typeof result;
    } catch (error) {
      throw pluginError(plugin, error, `in its metric ${quote(metric.id)}`);
    }
  });
}

/** Checks a plugin's shape, binds its options, and makes every later fault in its metrics and findings an error that carries its name. */
export function guardPlugin(candidate: unknown, options: PluginOptions, specifier: string): Plugin {
  const own = (candidate as Partial<Plugin> | null | undefined)?.name;
  const known = `${quote(specifier)}${typeof own === "string" && own !== specifier ? ` (${quote(own)})` : ""}`;
  validate(pluginSchema, candidate, "Its default export", `Plugin ${known} is malformed. `);
  const plugin = candidate as Plugin;
  const { name } = plugin;
  return {
    name,
    metrics: plugin.metrics?.map((metric) => guardMetric(metric, name)),
    async recognise(files) {
      try {
        return validate(recognitionSchema, await plugin.recognise?.(files), "What `recognise` returns") ?? undefined;
      } catch (error) {
        throw pluginError(name, error, "in `recognise`");
      }
    },
    async diagnose(context) {
      try {
        return checkFindings(await plugin.diagnose?.(context, options), "diagnose");
      } catch (error) {
        throw pluginError(name, error, "in `diagnose`");
      }
    },
  };
}
