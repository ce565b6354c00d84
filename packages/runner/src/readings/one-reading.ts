// What is inferred from values is settled once for both sides. The base decides, unless the PR's values rule that out.
import { type ClassPredictions, type Finding, quote } from "@predgate/core";
import { looseName, missesAreNear, type RowOptions, reconcileIds } from "@predgate/readers/internal";
import { type ClassSide, holdsClasses, type ReadSide, reread } from "./side.js";

type BothSides = [base: ReadSide, head: ReadSide];

/** What the PR's side takes from the base's. Against a regression it is one too, even if all its values are whole. */
export function optionsFromBase({ predictions }: ReadSide): RowOptions {
  return { baseIdColumn: predictions.columns?.id, ...(predictions.kind === "values" && { task: "regression" }) };
}

function changeSide<S extends ReadSide>(side: S, changes: object): S {
  return { ...side, predictions: { ...side.predictions, ...changes } };
}

/** Whole numbers in the base are a regression's too, if the PR predicts fractions for them. */
async function settleTask([base, head]: BothSides): Promise<BothSides> {
  if (head.predictions.kind !== "values" || !holdsClasses(base)) return [base, head];
  const { predicted, scores, labels, source } = base.predictions;
  if (!predicted || scores || labels.some((label) => Number.isNaN(Number(label)))) return [base, head];
  const asValues = await reread(base, { task: "regression" });
  if (missesAreNear(base.predictions)) return [asValues, head];
  const finding: Finding = {
    code: "possible-classes",
    severity: "warning",
    message:
      `${quote(source)} could hold classes, but the PR's values have fractions, so both sides were read as a ` +
      "regression. If that is right, set `task: regression`. If not, save the predicted class.",
    doubt: "the base may hold classes, not quantities",
  };
  return [asValues, changeSide(head, { findings: [...(head.predictions.findings ?? []), finding] })];
}

/** Whether no score of one predicted class lies above a score of the other, as after a threshold. */
export function areSeparated(classes: ArrayLike<number>, scores: Float64Array): boolean {
  const lowest = [Infinity, Infinity];
  const highest = [-Infinity, -Infinity];
  for (let row = 0; row < scores.length; row++) {
    const at = classes[row] === classes[0] ? 0 : 1;
    lowest[at] = Math.min(lowest[at]!, scores[row]!);
    highest[at] = Math.max(highest[at]!, scores[row]!);
  }
  return highest[0]! <= lowest[1]! || highest[1]! <= lowest[0]!;
}

/** Whether most rows of some predicted class score under 0.5, which the winning class's probability never does. */
function rulesOutConfidence({ predicted, labels }: ClassPredictions, scores: Float64Array): boolean {
  const lead = new Int32Array(labels.length);
  for (let row = 0; row < scores.length; row++) lead[predicted![row]!]! += scores[row]! < 0.5 ? 1 : -1;
  return lead.some((rows) => rows > 0);
}

function readScoreOtherWay(side: ClassSide): ClassSide {
  const { scores, columns, findings } = side.opened.ambiguousScore!.readOtherWay();
  return changeSide(side, { scores, columns, findings });
}

/** A single score is the probability of the positive class on both sides, or of the predicted class on both. */
function settleScore([base, head]: BothSides): BothSides {
  if (!holdsClasses(base) || !holdsClasses(head)) return [base, head];
  const [before, after] = [base.opened.ambiguousScore, head.opened.ambiguousScore];
  if (!after || !(before || base.predictions.scores)) return [base, head];
  if (before?.isConfidence && !after.isConfidence) {
    if (!rulesOutConfidence(head.predictions, after.values)) return [base, readScoreOtherWay(head)];
    // Either the base's scores were high by chance, or the PR saves another kind of score.
    return areSeparated(base.predictions.predicted!, before.values) ? [readScoreOtherWay(base), head] : [base, head];
  }
  if (before?.isConfidence || !after.isConfidence) return [base, head];
  const [oldName, newName] = [base, head].map(({ predictions }) => looseName(predictions.columns?.score ?? ""));
  const isAnotherKind = oldName !== newName && !areSeparated(head.predictions.predicted!, after.values);
  return isAnotherKind ? [base, head] : [base, readScoreOtherWay(head)];
}

/** Formats spell times and decimals in different ways, and an id must match whichever it has. */
function settleIds([base, head]: BothSides): BothSides {
  const [baseKey, otherKey] = base.predictions.ids
    ? (["ids", "guessedIds"] as const)
    : (["guessedIds", "ids"] as const);
  const headKey = head.predictions[baseKey] ? baseKey : otherKey;
  const [before, after] = [base.predictions[baseKey], head.predictions[headKey]];
  if (!before || !after) return [base, head];
  const [ofBase, ofHead] = reconcileIds(before, after);
  return [changeSide(base, { [baseKey]: ofBase }), changeSide(head, { [headKey]: ofHead })];
}

/** Gives both sides one task, one meaning of a score and one spelling of ids. */
export async function settleReading(base: ReadSide, head: ReadSide): Promise<BothSides> {
  return settleIds(settleScore(await settleTask([base, head])));
}
