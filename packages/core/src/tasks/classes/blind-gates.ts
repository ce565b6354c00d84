// A model of rare events, such as clicks, may never score past the threshold. Its F1 and recall are then 0, and cannot fall.
import type { Finding } from "../../finding.js";
import { isWorse } from "../../gates/rules.js";
import type { Evaluation, MetricResult } from "../../result.js";
import { formatNumber } from "../../wording.js";

const OF_SCORES = ["roc_auc", "log_loss"];

function describeDrop({ title, base, head }: MetricResult): string {
  const [was, is] = [base!, head!].map((value) => formatNumber(value, head! - base!));
  return `${title} went from ${was} to ${is}, and no gate can fail`;
}

/** Warning `nothing-right`, for a file alone or for scores that got worse. Another gate on the predictions settles it. */
export function blindGateFindings({ metrics, gates, mode }: Evaluation, measures: string[]): Finding[] {
  const isAtFloor = (id: string): boolean => metrics[id]?.head === 0 && !metrics[id].base;
  const scores = OF_SCORES.flatMap((id) => metrics[id] ?? []).filter(({ head }) => head !== null);
  const hasOtherGate = gates.some(({ metric }) => metric !== null && !["f1", "recall", ...measures].includes(metric));
  if (!isAtFloor("f1") || !isAtFloor("recall") || scores.length === 0 || hasOtherGate) return [];
  const worse = scores.find(({ base, head, better }) => base !== null && isWorse(head!, base, better));
  if (mode === "compared" && !worse) return [];
  return [
    {
      code: "nothing-right",
      severity: "warning",
      title: "F1 and recall are 0",
      doubt: worse ? describeDrop(worse) : "no positive row is found",
      message: "No positive row is found, so the gates on F1 and recall cannot fail, whatever happens to the scores.",
      remedies: ["Set a `threshold` that suits the scores, or add `{ metric: roc_auc }` to `gates`"],
    },
  ];
}
