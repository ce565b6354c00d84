import { resolve } from "node:path";
import { type Evaluation, type Finding, InputError, type Result, type ResultError } from "@predgate/core";
import { resultOf } from "@predgate/core/internal";
import { describeError, orError } from "../failure.js";
import {
  describeHead,
  type GitAccess,
  mergeBase,
  openRepository,
  type Repository,
  resolveCommit,
} from "../git/index.js";
import type { RunOptions } from "../run-options.js";
import { listOverrides, parseOverrides } from "../settings/overrides.js";
import type { Artifact, Context } from "../versions/locate.js";
import { openSnapshot } from "../versions/tree.js";
import type { Workspace } from "../workspace.js";
import { skipIfAbsent } from "./absent.js";
import { withAcceptFiles } from "./accept.js";
import { readConfigs, withOldFolder } from "./configs.js";
import { checkEvaluation } from "./evaluation.js";
import { matchEvaluations } from "./matching.js";
import { withScratch } from "./scratch.js";
import { describeStaleBranch } from "./stale.js";

export interface CheckOptions extends RunOptions {
  /** A ref, or a function that gives the commit, or `null` for none. Default: the merge base with the default branch. */
  base?: string | ((repo: Repository) => Promise<string | null>);
  /** For fetching what a shallow clone lacks. */
  access?: GitAccess;
  /** Takes the base's predictions from what its run uploaded, in place of git. */
  baselineArtifact?: (commit: string, sources: string[]) => Promise<Artifact>;
  confinement?: Workspace["confinement"];
  /** For a program that owns its process: an interrupt first removes the temporary files, and then ends the process. */
  handleSignals?: boolean;
}

/** `warnings` concern every evaluation. */
async function checkAll(start: Context, warnings: Map<string, Finding>): Promise<Result> {
  const found = await readConfigs(start);
  const context = withOldFolder(start, found);
  const configs = await withAcceptFiles(context, found);
  const assumed = {
    ...(context.base && { baseCommit: context.base.commit }),
    config: configs.path,
    ...(context.repo.prefix !== "" && { directory: context.repo.prefix }),
    ...listOverrides(context.overrides),
  };
  const evaluations: Evaluation[] = [];
  const errors: ResultError[] = [];
  const skipped = new Map<ResultError, Evaluation>();
  for (const match of await matchEvaluations(context, configs)) {
    try {
      const evaluation = await checkEvaluation(context, configs, match);
      const findings = [...warnings.values(), ...evaluation.findings];
      evaluations.push({ ...evaluation, findings, assumed: { ...evaluation.assumed, ...assumed } });
    } catch (error) {
      const described = { ...describeError(error), evaluation: match.name };
      const absent = await skipIfAbsent(context, match);
      errors.push(described);
      if (absent) skipped.set(described, { ...absent, assumed });
    }
  }
  if (evaluations.length === 0) return resultOf([], errors);
  return resultOf(
    [...evaluations, ...skipped.values()],
    errors.filter((error) => !skipped.has(error)),
  );
}

/** `predgate check`: the working tree against a base commit, under that commit's rules. Bad input is in the result. */
export function check(options: CheckOptions = {}): Promise<Result> {
  const { base: ref = mergeBase, access, confinement, onProgress, config, name, baselineArtifact: artifact } = options;
  return orError(async () => {
    const directory = resolve(options.directory ?? ".");
    const overrides = await parseOverrides(options.overrides);
    if (overrides.threshold !== undefined) {
      throw new InputError(
        "`threshold` is part of the model, so a check takes it only from each commit's `predgate.yml`. Set it there.",
      );
    }
    return withScratch(options.handleSignals ?? false, async (scratch) => {
      const warnings = new Map<string, Finding>();
      const onStale = (branch: string, cause: string) => warnings.set(branch, describeStaleBranch(branch, cause));
      const repo = await openRepository(directory, { ...access, scratch, onStale });
      const commit = await (typeof ref === "string" ? resolveCommit(repo, ref) : ref(repo));
      const base = commit === null ? null : openSnapshot(repo, commit, scratch);
      const context = { directory, confinement, onProgress, repo, base, scratch, overrides, config, name, artifact };
      const [result, own] = await Promise.all([checkAll(context, warnings), describeHead(repo)]);
      return { ...result, ...own };
    });
  });
}
