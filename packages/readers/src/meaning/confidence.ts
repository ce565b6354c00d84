// One score a row is either the positive class's probability or, as PyCaret and Ludwig save it, the predicted class's.
import { type ClassPredictions, type Finding, quote } from "@predgate/core";
import { knownPair } from "@predgate/core/internal";
import { looseName } from "../formats/words.js";
import { unusedScore } from "./scores.js";

/** The values of a score column that could have either meaning. */
export function findAmbiguousScore({ predicted, scores }: ClassPredictions): Float64Array | undefined {
  if (!predicted || !scores || scores.logits || scores.columns[0]!.label !== null) return undefined;
  return scores.columns[0]!.values;
}

/** The winning class's probability is never under 0.5. Where one class is always predicted, that says nothing. */
export function seemsConfidence(file: ClassPredictions, values: Float64Array): boolean {
  if (!values.every((value) => value >= 0.5)) return false;
  const predicted = file.predicted!;
  return predicted.some((code) => code !== predicted[0]) || looseName(file.columns!.score!) === "predictionscore";
}

/** Reads the score as the probability of the predicted class. */
export function asConfidence(file: ClassPredictions, values: Float64Array): ClassPredictions {
  const { score, ...otherColumns } = file.columns!;
  const pair = file.labels.length === 1 ? knownPair(file.labels) : file.labels;
  if (pair?.length !== 2) {
    const findings = [...file.findings!, unusedScore(score!, "it scores only the predicted class")];
    return { ...file, scores: undefined, columns: otherColumns, findings };
  }
  const columns = pair.map((label) => {
    const code = file.labels.indexOf(label);
    return { label, values: values.map((p, row) => (file.predicted![row] === code ? p : 1 - p)) };
  });
  const where = values.every((value) => value >= 0.5) ? "" : " in the base";
  const message =
    `No value of ${quote(score!)} is under 0.5${where}, so it was read as the probability of the predicted class, ` +
    "not of the positive one.";
  const finding: Finding = { code: "confidence-scores", severity: "notice", message };
  return { ...file, scores: { logits: false, columns }, findings: [...file.findings!, finding] };
}
