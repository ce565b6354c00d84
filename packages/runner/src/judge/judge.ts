import { type Judgement, judgeSides } from "@predgate/core/internal";
import { checkPredictionColumn } from "../readings/copied-truth.js";
import { addReadingGate } from "../readings/gate.js";
import { suggestGroups } from "../readings/groups.js";
import type { Version } from "../versions/load.js";
import { describeGaps } from "./gaps.js";
import { plan } from "./plan.js";

/**
 * The gates against the base, under the first reading and any second ones. The caller may add gates and findings, and
 * then applies `accept` with `settle`. It throws an `InputError` if the versions and their rules do not fit.
 */
export async function judge(base: Version, head: Version): Promise<Judgement> {
  const sides = await plan(base, head);
  const doubts = base.source.sharesFile ? [] : checkPredictionColumn(sides.base, sides.head, head.source);
  const judgement = await judgeSides(sides.base, sides.head, sides.options);
  judgement.evaluation.findings.push(...doubts, ...(await suggestGroups(sides.head, head.source.settings)));
  return describeGaps(await addReadingGate(judgement, sides, base.source.settings, head.rules.task), base, head);
}
