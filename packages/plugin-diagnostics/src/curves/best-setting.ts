import { type Finding, formatNumber } from "@predgate/core";
import { sentences } from "../wording.js";
import { type Curve, settingName } from "./curve.js";
import type { ValidatedPoint } from "./points.js";

export function bestSetting(curve: Curve, best: ValidatedPoint, remarks: string, data: Finding["data"] = {}): Finding {
  const { x, train, validation } = best;
  const place = settingName(curve, x);
  const [measure, value] = [curve.measure ?? "error", formatNumber(validation)];
  return {
    code: "best-setting",
    severity: "notice",
    title: `Best at ${place}: validation ${measure} ${value}`,
    message: sentences(`Validation ${measure} is lowest at ${place}, where it is ${value}.`, remarks),
    // JSON has no infinity, which is a real value of `C`.
    data: { name: curve.name, value: x === Infinity ? "Infinity" : x, train, validation, ...data },
  };
}

export const NO_TRAINING_ERRORS: Finding = {
  code: "fit-unclear",
  severity: "info",
  title: "The fit needs training errors",
  message:
    "The curve has no training errors, so bias and variance cannot be judged. " +
    "Save them too (`return_train_score=True` in scikit-learn), or name their column with `train-column`.",
};
