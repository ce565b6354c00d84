import { type Finding, formatNumber } from "@predgate/core";
import type { Rules } from "../cut-offs.js";
import { sentences } from "../wording.js";
import { type FitErrors, matchesConstant, missesTarget, type Verdict } from "./verdict.js";

const FOR_BIAS = ["Add features, or polynomial features", "Regularise less (a smaller λ)", "Use a larger model"];
const FOR_VARIANCE = [
  "Get more training data",
  "Use fewer features",
  "Regularise more (a larger λ)",
  "Use a smaller model",
];

/** How a verdict is put into words. */
export interface FitWording {
  /** What the errors are, such as "loss". */
  measure: string;
  /** Where they were read, such as "at `degree` 3". */
  where?: string;
  /** What the held-out rows are called. Default "validation". */
  heldOut?: string;
  /** Why a wide gap is not called variance. By default, it is within the noise. */
  doubt?: string;
  /** Remedies to put before the usual ones. */
  forBias?: string[];
  forVariance?: string[];
}

const NOISY_GAP = "The gap is wide, but noise could explain it.";

function explainSmallGap({ train, validation }: FitErrors): string {
  return validation < train
    ? "A higher training error is not variance: dropout or a running mean can cause it."
    : "The gap is too small for high variance.";
}

function unclearBias({ targetError }: Rules): string {
  return targetError === undefined
    ? "Bias cannot be judged without a reference: set `target-error` to the error that would be good enough."
    : `The training error is above the target of ${formatNumber(targetError)}, but noise could explain that.`;
}

/** Says the half that is known, since "no verdict" would hide it. */
function titleDoubt({ bias, variance }: Verdict, { targetError }: Rules): string {
  if (variance === null) return bias === false ? "No underfitting, but the model may overfit" : "The model may overfit";
  return targetError === undefined ? "No sign of overfitting" : "No sign of overfitting, but the model may underfit";
}

/** `high-bias`, `high-variance` or both; otherwise `good-fit`, or `fit-unclear` when the evidence cannot show that. */
export function fitFindings(
  errors: FitErrors,
  { bias, variance }: Verdict,
  rules: Rules,
  wording: FitWording,
): Finding[] {
  const { train, validation } = errors;
  const { targetError } = rules;
  const { measure, where, heldOut = "validation", forBias = [], forVariance = [] } = wording;
  const data = { train, validation, gap: validation - train, target: targetError ?? null };
  const both = `Training ${measure} is ${formatNumber(train)} and ${heldOut} ${measure} is ${formatNumber(validation)}`;
  const figures = where ? `${both} ${where}.` : `${both}.`;
  const target = `the target of ${formatNumber(targetError ?? 0)}`;
  const findings: Finding[] = [];
  if (bias) {
    const short = matchesConstant(errors, rules)
      ? `does no better than a constant (${formatNumber(errors.constant!)})`
      : `misses ${target}`;
    findings.push({
      code: "high-bias",
      severity: "warning",
      title: "High bias: the model underfits",
      message: `${figures} The model ${short} even on the rows it trained on, which more data will not mend.`,
      remedies: [...forBias, ...FOR_BIAS],
      data,
    });
  }
  if (variance) {
    findings.push({
      code: "high-variance",
      severity: "warning",
      title: "High variance: the model overfits",
      message: `${figures} What the model learnt on the training rows does not carry over to new ones.`,
      remedies: [...forVariance, ...FOR_VARIANCE],
      data,
    });
  }
  if (findings.length > 0) return findings;
  if (bias === false && (variance === false || !missesTarget(validation, rules))) {
    const isMet = validation <= targetError!;
    const title = isMet ? "The model fits well" : `No clear fault, but ${heldOut} ${measure} is above the target`;
    const message = isMet
      ? `${figures} That meets ${target}, with neither high bias nor high variance.`
      : `${figures} That misses ${target}, though by too little to blame high bias or high variance.`;
    return [{ code: "good-fit", severity: "notice", title, message, data }];
  }
  const gap = variance === null ? (wording.doubt ?? NOISY_GAP) : explainSmallGap(errors);
  const message = sentences(figures, gap, bias === null && unclearBias(rules));
  return [{ code: "fit-unclear", severity: "info", title: titleDoubt({ bias, variance }, rules), message, data }];
}
