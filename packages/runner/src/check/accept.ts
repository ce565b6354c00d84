// Which `accept` entries count. They come from the PR's config and from its `.predgate/accept/`.
import { type AcceptEntry, type Evaluation, type Finding, quote } from "@predgate/core";
import { digestSide, type Judgement, settle } from "@predgate/core/internal";
import { ACCEPT_FOLDER, readEntries } from "../settings/accept-files.js";
import { baseFile, type Context } from "../versions/locate.js";
import { locate } from "../workspace.js";
import { isPinned } from "./baseline.js";
import type { Comparison } from "./comparison.js";
import type { Configs } from "./configs.js";

/** Adds each commit's files to its config's entries. A malformed file that is merged already stops only a touched evaluation. */
export async function withAcceptFiles(context: Context, configs: Configs): Promise<Configs> {
  const own = await readEntries(await locate(context, ACCEPT_FOLDER));
  const merged = await readEntries((await baseFile(context, ACCEPT_FOLDER))?.path);
  const added = own.errors.find(({ message }) => !merged.errors.some((old) => old.message === message));
  if (added) throw added;
  return {
    ...configs,
    head: { ...configs.head, accept: [...configs.head.accept, ...own.entries] },
    base: { ...configs.base, accept: [...configs.base.accept, ...merged.entries] },
    acceptError: own.errors[0],
  };
}

/** Whether the PR wrote this entry. One that the base has too was written for an earlier PR. */
export function isNewEntry({ digest, reason, sequence }: AcceptEntry, { base }: Configs): boolean {
  return !base.accept.some((old) => old.digest === digest && old.reason === reason && old.sequence === sequence);
}

function outdatedEntry(reason: string): Finding {
  return {
    code: "accept-outdated",
    severity: "warning",
    title: "An old accept entry fits, and does not count",
    message:
      `The base already has the entry with the reason ${quote(reason, 200)}, so it was written for an earlier PR. ` +
      "If this change is intended, write a new entry.",
  };
}

/**
 * Applies the PR's entries. After a revert an old entry fits again, so only new ones count. But a merge does not move a
 * pinned baseline. If git tracks that, merged entries count too, and otherwise for the very predictions that they accepted.
 */
export function applyAccept(judgement: Judgement, configs: Configs, comparison?: Comparison): Evaluation {
  const { name, gates } = judgement.evaluation;
  if (!gates.some(({ status }) => status === "fail")) return judgement.evaluation;
  const isTracked = comparison?.terms.base.baseline !== undefined && comparison.baseline.id !== null;
  const isFetched = comparison && isPinned(comparison.terms.base) && !isTracked && comparison.head.gaps.length === 0;
  const predictions = isFetched ? digestSide(comparison.head.side, comparison.head.rules.options) : undefined;
  const counts = (entry: AcceptEntry): boolean =>
    isTracked || isNewEntry(entry, configs) || (predictions !== undefined && entry.predictions === predictions);
  const evaluation = settle(judgement, configs.head.accept.filter(counts));
  if (!evaluation.acceptance) return evaluation;

  const { digest, reference } = evaluation.acceptance;
  const earlier = configs.base.accept.filter(
    (entry) => entry.evaluation === name && (entry.digest === digest || (reference && entry.reference === reference)),
  );
  const sequence = 1 + Math.max(0, ...earlier.map((entry) => entry.sequence ?? 1));
  const old = earlier.find((entry) => entry.digest === digest && !counts(entry));
  return {
    ...evaluation,
    acceptance: { ...evaluation.acceptance, ...(predictions && { predictions }), ...(sequence > 1 && { sequence }) },
    findings: [...(old ? [outdatedEntry(old.reason)] : []), ...evaluation.findings],
  };
}
