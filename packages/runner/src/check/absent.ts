// On a laptop, a file that only CI makes must not keep the other evaluations from being checked.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Evaluation, quote } from "@predgate/core";
import { emptyEvaluation } from "@predgate/core/internal";
import { isIgnored, mustRefresh } from "../git/index.js";
import { withOverrides } from "../settings/overrides.js";
import type { Context } from "../versions/locate.js";
import type { Match } from "./matching.js";

/** Outside CI, what stands for an evaluation that names a file which is absent, and which git ignores. */
export async function skipIfAbsent(context: Context, { name, head }: Match): Promise<Evaluation | null> {
  const { repo, directory, confinement, overrides } = context;
  if (!head || confinement || mustRefresh(repo)) return null;
  const { predictions, truth, baseline } = withOverrides(head, overrides);
  for (const file of [predictions, truth, baseline]) {
    if (file === undefined || existsSync(resolve(directory, file)) || !(await isIgnored(repo, file))) continue;
    const message = `${quote(file)} is not here, and git ignores it, so it is taken to be made in CI. There its absence is an error.`;
    return {
      ...emptyEvaluation(name, "no-baseline"),
      gates: [{ name: "baseline", kind: "baseline", metric: null, status: "skipped", reason: message }],
      findings: [
        {
          code: "predictions-absent",
          severity: "warning",
          title: "Skipped",
          message,
          doubt: `${quote(file)} is not here, so it was not checked`,
          remedies: ["Make the file", "Pick another evaluation with `--name`"],
        },
      ],
    };
  }
  return null;
}
