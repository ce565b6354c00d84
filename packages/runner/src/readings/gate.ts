// Gate `reading`: where the files can plausibly be read in a second way, the PR must pass that way too.
import { type EvaluationOptions, type Gate, quote, type TaskDefinition } from "@predgate/core";
import {
  ignoreBadInput,
  type Judgement,
  type MetricGate,
  metricGatesOnly,
  type Pin,
  taskRows,
} from "@predgate/core/internal";
import { taskSettings } from "../options.js";
import type { Settings } from "../settings/schema.js";
import { findSecondReadings, type SecondReading } from "./second-readings.js";
import { type ClassSide, holdsClasses, type ReadSide, reread } from "./side.js";

interface TriedReading {
  reading: SecondReading;
  /** The gates whose outcome depends on the reading. */
  gates: MetricGate[];
}

const fails = ({ gate }: MetricGate): boolean => gate.status === "fail";

async function tryReading(
  reading: SecondReading,
  [base, head]: [ReadSide, ReadSide],
  options: EvaluationOptions,
): Promise<MetricGate[]> {
  const before = reading.base ? await reread(base as ClassSide, reading.base) : base;
  const after = reading.head ? await reread(head as ClassSide, reading.head) : head;
  return metricGatesOnly(before, after, { ...options, ...reading.rules });
}

function isNew({ gate }: MetricGate, first: Gate[]): boolean {
  return !first.some(({ name, status, head }) => name === gate.name && status === gate.status && head === gate.head);
}

function listPins({ reading, gates }: TriedReading): Pin[] {
  return gates.filter(fails).map(({ gate: { name, base, head = null }, better }) => ({
    name: `${name}@${reading.id}`,
    better,
    value: head,
    from: base,
  }));
}

function describeTrials(trials: TriedReading[]): Pick<Gate, "status" | "reason"> {
  const failed = trials.find(({ gates }) => gates.some(fails));
  if (!failed) {
    const suppositions = trials.slice(0, 3).map(({ reading }) => reading.supposition);
    return { status: "pass", reason: `Nothing more fails if ${suppositions.join(", or if ")}.` };
  }
  const { supposition, fix } = failed.reading;
  const { reason } = failed.gates.find(fails)!.gate;
  return {
    status: "fail",
    reason: `If ${supposition}, the PR fails. ${reason} ${fix} That settles it once it is merged.`,
  };
}

/** The readings that a plugin's task offers, of the options that the rules leave unset. */
function askTask(task: TaskDefinition | null, sides: ReadSide[], settings: Settings): SecondReading[] {
  const [base, head] = sides.flatMap(({ predictions: file }) =>
    file.kind === "task" ? taskRows(file.length, file.cells, file.missing) : [],
  );
  const given = taskSettings(settings);
  const offered = (base && head && task?.secondReadings?.({ base, head }, given)) || [];
  return offered
    .filter(({ option }) => given.options[option] === undefined)
    .map(({ option, value, supposition, otherwise }) => ({
      id: `${option}=${value}`,
      supposition,
      fix: `Under \`task-options\`, set ${quote(`${option}: ${value}`)} if so, or else ${quote(`${option}: ${otherwise}`)}.`,
      rules: { taskOptions: { ...given.options, [option]: value } },
    }));
}

/** Adds gate `reading`, if the files have a second reading. */
export async function addReadingGate(
  judgement: Judgement,
  { base, head, options }: { base: ReadSide; head: ReadSide; options: EvaluationOptions },
  baseSettings: Settings,
  task: TaskDefinition | null,
): Promise<Judgement> {
  const readings =
    holdsClasses(base) && holdsClasses(head)
      ? await findSecondReadings(base, head, baseSettings, judgement.evaluation)
      : askTask(task, [base, head], baseSettings);
  const { evaluation } = judgement;
  const trials: TriedReading[] = [];
  for (const reading of readings) {
    // Files that cannot be read or compared in that way do not have that reading.
    const gates = await tryReading(reading, [base, head], options).catch(ignoreBadInput);
    if (gates) trials.push({ reading, gates: gates.filter((gate) => isNew(gate, evaluation.gates)) });
  }
  if (trials.length === 0) return judgement;
  const gate: Gate = { name: "reading", kind: "reading", metric: null, ...describeTrials(trials) };
  const moved = trials.some(({ gates }) => gates.some(({ gate }) => gate.base !== gate.head));
  return {
    ...judgement,
    evaluation: { ...evaluation, unchanged: evaluation.unchanged && !moved, gates: [...evaluation.gates, gate] },
    pins: { ...judgement.pins, reading: trials.flatMap(listPins) },
  };
}
