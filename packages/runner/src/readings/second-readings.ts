// The other ways in which two files of classes can plausibly be read.
import { type Evaluation, type EvaluationOptions, quote } from "@predgate/core";
import { looseName, missesAreNear, type RowOptions } from "@predgate/readers/internal";
import type { Settings } from "../settings/schema.js";
import { readCountColumns } from "./count-columns.js";
import { type LabelColumn, readLabelColumns } from "./label-columns.js";
import { looksLikeOutput, mayBePrediction, type Placed } from "./not-predictions.js";
import type { ClassSide } from "./side.js";

export interface SecondReading {
  /** Names it in an `accept` entry, as in `rmse@regression`. */
  id: string;
  /** A clause to follow "if". */
  supposition: string;
  /** The settings that settle it, as a sentence. */
  fix: string;
  /** How each side is read then. A side with no changes stays as it is. */
  base?: RowOptions;
  head?: RowOptions;
  /** The rules that do not carry over. */
  rules?: EvaluationOptions;
}

/** Finds readings of one kind. Only the base's settings rule one out, so that a PR cannot do so for itself. */
type Finder = (base: ClassSide, head: ClassSide, baseSettings: Settings, changed: string[]) => Promise<SecondReading[]>;

const findRegression: Finder = async (base, head, settings) => {
  if (settings.task !== undefined || base.threshold !== undefined) return [];
  if (!missesAreNear(base.predictions) && !missesAreNear(head.predictions)) return [];
  return [
    {
      id: "regression",
      supposition: "the labels are quantities",
      fix: "Set `task: regression` if they are, or `task: multiclass` if they are classes.",
      base: { task: "regression" },
      head: { task: "regression" },
      rules: { gates: undefined, positive: undefined, average: undefined, beta: undefined },
    },
  ];
};

/** The columns that may be the same on both sides: those of one name, and then the rest, in case one was renamed. */
function pairNames(ofBase: string[], ofHead: string[]): [base: string, head: string][] {
  const inHead = new Map(ofHead.map((name) => [looseName(name), name]));
  const shared = ofBase.flatMap((name): [string, string][] => {
    const other = inHead.get(looseName(name));
    return other === undefined ? [] : [[name, other]];
  });
  const lost = ofBase.filter((name) => !shared.some(([own]) => own === name));
  const gained = ofHead.filter((name) => !shared.some(([, own]) => own === name));
  return lost.length === 1 && gained.length === 1 ? [...shared, [lost[0]!, gained[0]!]] : shared;
}

export const derivesPrediction = (side: ClassSide): boolean =>
  !side.predictions.predicted && side.threshold === undefined;

function asPrediction(ofBase: string | undefined, ofHead: string | undefined): SecondReading {
  const read = (column: string | undefined): RowOptions | undefined =>
    column === undefined ? undefined : { predictionColumn: column, missingPrediction: "wrong" };
  const name = (ofHead ?? ofBase)!;
  return {
    id: name,
    supposition: `${quote(name)} is the prediction`,
    fix: "Name it with `prediction-column` if it is, or set `threshold` to predict from the scores.",
    base: read(ofBase),
    head: read(ofHead),
  };
}

const findPredictions: Finder = async (base, head, _, changed) => {
  if (!derivesPrediction(base) && !derivesPrediction(head)) return [];
  const [ofBase, ofHead] = [new Set(base.opened.more.unread), new Set(head.opened.more.unread)];
  const differs = (name: string): boolean => changed.includes(name) || ofBase.has(name) !== ofHead.has(name);
  const before = await readLabelColumns(base, differs);
  const after = await readLabelColumns(head, differs, [...before.keys()]);
  const pairs = pairNames([...before.keys()], [...after.keys()]);
  const plausible = pairs.filter(([a, b]) => {
    const was: Placed = [base.predictions, before.get(a)!];
    const is: Placed = [head.predictions, after.get(b)!];
    return mayBePrediction([was, is]);
  });
  const readings = plausible.map(([a, b]) =>
    asPrediction(derivesPrediction(base) ? a : undefined, head.predictions.predicted ? undefined : b),
  );

  // A column that only one side has may be what the other side calls its prediction.
  const listUnpaired = (side: ClassSide, columns: Map<string, LabelColumn>, at: 0 | 1) =>
    [...columns].flatMap(([name, column]) => {
      const isPaired = pairs.some((pair) => pair[at] === name);
      return !isPaired && mayBePrediction([[side.predictions, column]]) ? name : [];
    });
  if (base.predictions.predicted) {
    readings.push(...listUnpaired(head, after, 1).map((name) => asPrediction(undefined, name)));
  } else if (head.predictions.predicted) {
    readings.push(...listUnpaired(base, before, 0).map((name) => asPrediction(name, undefined)));
  } else if (derivesPrediction(head)) {
    const isOutput = (name: string) => looksLikeOutput(name, [head.predictions, after.get(name)!]);
    const outputs = listUnpaired(head, after, 1).filter(isOutput);
    readings.push(...outputs.map((name) => asPrediction(undefined, name)));
  }
  return readings;
};

const findCounts: Finder = async (base, head, settings) => {
  if (settings["count-column"] !== undefined) return [];
  const before = await readCountColumns(base);
  if (before.size === 0) return [];
  const after = await readCountColumns(head);
  return pairNames([...before.keys()], [...after.keys()]).flatMap(([a, b]) => {
    const [was, is] = [before.get(a)!, after.get(b)!];
    if (was.size === is.size && [...was].every(([row, count]) => is.get(row) === count)) return [];
    return {
      id: b,
      supposition: `${quote(b)} counts the rows`,
      fix: "Name it with `count-column` if it does, or set `count-column: false`.",
      base: { countColumn: a },
      head: { countColumn: b },
    };
  });
};

export async function findSecondReadings(
  base: ClassSide,
  head: ClassSide,
  baseSettings: Settings,
  { findings }: Evaluation,
): Promise<SecondReading[]> {
  const unread = findings.find(({ code }) => code === "unread-change")?.data?.columns ?? [];
  const changed = (unread as { column: string }[]).map(({ column }) => column);
  const readings: SecondReading[] = [];
  for (const find of [findRegression, findPredictions, findCounts]) {
    readings.push(...(await find(base, head, baseSettings, changed)));
  }
  return readings;
}
