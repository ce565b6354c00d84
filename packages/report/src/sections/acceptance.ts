import { type Acceptance, type Evaluation, quote } from "@predgate/core";
import { entryLines, PLACEHOLDER } from "../accept-files.js";
import { type Block, fold, paragraph } from "../document.js";

function writeEntry(entry: Acceptance): string {
  return `  - ${[...entryLines(entry), `reason: ${PLACEHOLDER}`].join("\n    ")}`;
}

/** One `accept` list for all evaluations, since a file can hold only one. */
export function acceptance(evaluations: Evaluation[]): Block[] {
  const failed = evaluations.filter((evaluation) => evaluation.acceptance);
  if (failed.length === 0) return [];
  const { config } = failed[0]!.assumed;
  const step =
    config === undefined
      ? "Save this with your reason in a config file, and pass that with `--config`."
      : `Add this to the PR's ${quote(config)}, with your reason. If it has an \`accept\` list, add to that.`;
  return fold("Intended? How to accept it", "action", [
    paragraph(
      `${step} The entry allows no worse than \`worst\`, and lapses when the baseline or the test set changes.`,
    ),
    { type: "yaml", source: ["accept:", ...failed.map((evaluation) => writeEntry(evaluation.acceptance!))].join("\n") },
  ]);
}

/** Why a change was accepted. The placeholder, pasted as it was, is no reason. */
export function acceptedReason({ accepted }: Evaluation): Block[] {
  if (accepted === null) return [];
  const words = String(accepted).trim().replace(/\.$/, "").toLowerCase();
  if (words === "" || words === PLACEHOLDER.toLowerCase()) return [paragraph("Accepted with no reason given.")];
  return [{ ...paragraph(accepted), lead: "Reason given:" }];
}
