import { InputError } from "../error.js";
import { withholdError } from "../evidence/withhold.js";
import type { MeasureRule, Withholding } from "../gates/rules.js";
import type { BoundTask } from "../measure/bound-task.js";
import type { Plugin } from "../plugin.js";
import type { AnyPredictions, TaskPredictions } from "../rows/predictions.js";
import type { ClassSettings } from "../rows/sample.js";
import type { AnySide, Side } from "../rows/side.js";
import type { TaskDefinition } from "../task.js";
import { isTrusted } from "../trusted.js";
import { quote, quoteList, suggestion } from "../wording.js";
import { CORE_METRICS } from "./classes/metrics.js";
import { bindClasses } from "./classes/task.js";
import { bindDefined } from "./defined/task.js";
import { measureGauge } from "./measures/gauge.js";
import { bindMeasures } from "./measures/task.js";
import type { OwnedMetric } from "./samples/gauges.js";
import { bindValues } from "./values/task.js";

interface Settings extends ClassSettings {
  plugins?: Plugin[];
  withhold?: Withholding;
  taskOptions?: Record<string, unknown>;
  measures?: Record<string, MeasureRule>;
}

/** Common names for a team's own metric or measure, which then takes the place of predgate's. */
const YIELDING = ["iou", "wape"];

/** The core metrics, then each plugin's. */
function gatherMetrics({ plugins = [], measures = {} }: Settings): OwnedMetric[] {
  const all = [
    ...CORE_METRICS.map((metric) => ({ metric, trusted: true, owner: "" })),
    ...plugins.flatMap((plugin) =>
      (plugin.metrics ?? []).map((metric) => ({ metric, trusted: isTrusted(plugin), owner: plugin.name })),
    ),
  ];
  const own = [...Object.keys(measures), ...all.filter(({ trusted }) => !trusted).map(({ metric }) => metric.id)];
  const kept = all.filter(({ metric: { id }, trusted }) => !(trusted && YIELDING.includes(id) && own.includes(id)));
  for (const later of kept) {
    const { id } = later.metric;
    const first = kept.find(({ metric }) => metric.id === id)!;
    if (first === later) continue;
    const owner = first.owner ? `plugin ${quote(first.owner)}` : "predgate itself";
    throw new InputError(
      `Plugin ${quote(later.owner)} defines the metric ${quote(id)}, which ${owner} already has. Give it another id.`,
    );
  }
  return kept;
}

function describeKind(file: AnyPredictions): string {
  if (file.kind === "task") return `the task ${quote(file.task)}`;
  return file.kind === "values" ? "a regression's values" : "class labels";
}

export function refuseUnknownOptions({ id, options: known = [] }: TaskDefinition, given: object): void {
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const hint = suggestion(unknown, known) || ` Its options are ${quoteList(known)}.`;
  throw new InputError(`The task ${quote(id)} has no option ${quote(unknown)}.${hint}`);
}

/** The task that a plugin defines. It throws where there is none, or where an option is not one of its own. */
export function findDefinition(id: string, { plugins = [], taskOptions = {} }: Settings) {
  const plugin = plugins.find(({ tasks }) => tasks?.some((task) => task.id === id));
  const definition = plugin?.tasks?.find((task) => task.id === id);
  if (!definition) throw new InputError(`No plugin provides the task ${quote(id)}. Add its plugin to \`plugins\`.`);
  refuseUnknownOptions(definition, taskOptions);
  return { definition, trusted: isTrusted(plugin!) };
}

function bindNamed(files: TaskPredictions[], settings: Settings): BoundTask {
  const { taskOptions: options = {}, average, beta } = settings;
  const { definition, trusted } = findDefinition(files[0]!.task, settings);
  return bindDefined(files, definition, { options, average, beta }, trusted);
}

function bindOwnMetrics(sides: AnySide[], settings: Settings): BoundTask {
  const files = sides.map(({ predictions }) => predictions);
  const first = files[0]!;
  const other = files.find((file) => describeKind(file) !== describeKind(first));
  if (other) {
    const [a, b] = other.kind === "values" ? [other, first] : [first, other];
    throw new InputError(
      `${quote(a.source)} holds ${describeKind(a)}, but ${quote(b.source)} holds ${describeKind(b)}. Set \`task\` to say which both are.`,
    );
  }
  const metrics = gatherMetrics(settings);
  if (first.kind === "classes") return bindClasses(sides as Side[], settings, metrics);
  if (first.kind === "values") return bindValues(sides as Side[], settings, metrics);
  if (first.task === "measures") return bindMeasures(sides.length, settings.measures ?? {});
  try {
    return bindNamed(files as TaskPredictions[], settings);
  } catch (error) {
    // A task's own errors may quote the cells that it is given.
    throw settings.withhold ? withholdError(error, settings.withhold.vocabulary) : error;
  }
}

/** Finds the task of one or two files, and gives it with its metrics and the measures. */
export function bindTask(sides: AnySide[], settings: Settings): BoundTask {
  const task = bindOwnMetrics(sides, settings);
  const measures = Object.entries(settings.measures ?? {}).map(([id, rule]) => {
    if (task.gauges.some((gauge) => gauge.id === id)) {
      throw new InputError(`The measure ${quote(id)} has the id of a metric. Give it another name under \`measures\`.`);
    }
    const columns = sides.map(({ predictions: { measures = {}, source } }) => {
      if (Object.hasOwn(measures, id)) return measures[id]!;
      throw new InputError(`${quote(source)} has no column for the measure ${quote(id)}.`, { file: source });
    });
    return measureGauge(id, rule, columns);
  });
  return { ...task, gauges: [...task.gauges, ...measures] };
}
