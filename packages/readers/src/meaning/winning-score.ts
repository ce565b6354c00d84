import { quote } from "@predgate/core";
import { knownPair } from "@predgate/core/internal";
import type { NumberColumn } from "../columns/column.js";
import { looseName } from "../formats/words.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { labelTest, readOpeningRows } from "./opening-rows.js";
import { type Plan, spareColumns } from "./plan.js";
import { columnsFound } from "./roles.js";

/** PyCaret 2 calls its prediction `Label`, beside that class's `Score`, and leaves the truth under its own name. */
export async function refusePredictedLabel(
  plan: Plan,
  score: NumberColumn,
  labels: string[],
  options: ReadOptions,
): Promise<void> {
  const { source, roles } = plan;
  if (roles.label === undefined || options.scoreColumn !== undefined || options.logits) return;
  if (score.vectors.length > 1 || !score.vectors[0]!.every((value) => value >= 0.5)) return;
  const isCalledLabel = (index: number) => looseName(source.columns[index]!) === "label";
  const isGuessed = options.labelColumn === undefined && isCalledLabel(roles.label);
  const rivals = spareColumns(plan).filter((index) => isGuessed || isCalledLabel(index));
  if (rivals.length === 0) return;
  const isLabel = labelTest(knownPair(labels) ?? labels);
  const opening = await readOpeningRows(source, rivals);
  const rival = rivals.find((_, at) => opening[at]!.every(isLabel));
  if (rival === undefined) return;
  const [guess, truth] = (isGuessed ? [roles.label, rival] : [rival, roles.label]).map((at) => source.columns[at]!);
  const message =
    `no value of ${quote(score.name)} is under 0.5, so ${quote(guess!)} may be the prediction, as in PyCaret 2, and ` +
    `${quote(truth!)} the true label. Name them with \`prediction-column\` and \`label-column\`, or use the scores ` +
    `alone with \`score-column\`. ${columnsFound(source)}`;
  throw errorAt({ file: source.name }, message);
}
