// A file's true labels as one column, whichever task it is of.
import type { Column } from "../rows/column.js";
import type { AnyPredictions, Categories } from "../rows/predictions.js";

export function truthOf(file: AnyPredictions): Column | undefined {
  if (file.kind === "classes") return { type: "categories", values: file.labels, codes: file.truth };
  return file.kind === "values" ? { type: "numbers", values: file.truth } : file.cells.label;
}

export function withTruth(file: AnyPredictions, truth: Column): AnyPredictions {
  if (file.kind === "task") return { ...file, cells: { ...file.cells, label: truth } };
  if (truth.type === "numbers") return { ...file, truth: truth.values } as AnyPredictions;
  const { values: labels, codes } = truth as Categories;
  return { ...file, labels, truth: codes } as AnyPredictions;
}
