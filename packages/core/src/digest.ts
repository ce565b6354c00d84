// An `accept` entry holds for one state of the base and one test set. Stored digests must never change.

import type { BoundTask } from "./measure/bound-task.js";
import type { Prepared, PreparedSide } from "./prepare.js";
import { fingerprint } from "./rows/fingerprint.js";
import { shortHash } from "./rows/hash.js";
import { takeIds } from "./rows/ids.js";
import type { Rows } from "./rows/rows.js";

/** `testSet` stands for the ids, truth and weights, and `data` also for the outputs. Guessed ids are left out. */
function fingerprintRun(task: BoundTask, { side }: PreparedSide, rows: Rows): { testSet: string; data: string } {
  const inFile = side.predictions.ids ?? null;
  const ids = inFile && !rows.whole ? takeIds(inFile, rows.picked) : inFile;
  const { truth, output, inputs } = rows.file;
  const own = task.fingerprints?.(rows, ids) ?? {
    testSet: fingerprint(rows, ids, truth),
    data: fingerprint(rows, ids, [...truth, ...output]),
  };
  if (inputs) own.testSet += fingerprint(rows, ids, inputs);
  const measures = Object.keys(rows.measures)
    .sort()
    .map((id) => rows.measures[id]!);
  return measures.length > 0 ? { ...own, data: own.data + fingerprint(rows, ids, measures) } : own;
}

const digest = (base: string, testSet: string): string => `v1-${shortHash(`${base}\n${testSet}`)}`;

/** `state` stands for what the base has in place of predictions. */
export function digestWithoutBase(state: string, prepared: Prepared | null): string {
  return digest(
    state,
    prepared ? fingerprintRun(prepared.whole.task, prepared.head, prepared.head.runs[0]!).testSet : "",
  );
}

export function digestComparison({ base, head, pairing, whole: { task } }: Prepared): string {
  const ofBase = base!.runs.map((run) => fingerprintRun(task, base!, run));
  const [before, after] = [base!.runs[0]!, head.runs[0]!];
  // Paired in file order, or by ids that both have, the sides share the base's test set unless numbers were rounded.
  const inOrder = () => pairing!.whole.head[0]!.picked.every((row, position) => row === after.picked[position]);
  const sameIds = Boolean(base!.side.predictions.ids) === Boolean(head.side.predictions.ids);
  const mayBeRounded = before.weights !== null || before.file.truth.some(({ type }) => type === "numbers");
  const isShared = pairing!.whole.paired && (sameIds ? !mayBeRounded : inOrder());
  const { testSet } = isShared ? ofBase[0]! : fingerprintRun(task, head, after);
  return digest(
    ofBase
      .map(({ data }) => data)
      .sort()
      .join(),
    testSet,
  );
}
