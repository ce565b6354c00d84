// Reasons to doubt that a comparison says anything about the PR.
import { posix } from "node:path";
import { type Finding, quoteList } from "@predgate/core";
import { type Context, commitName, isSameCommit } from "../versions/locate.js";

/** Whether a path is among the `sources`. A glob that starts with `!` excludes. */
export async function matchSources(sources: string[]): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import("picomatch");
  const globs = (excluding: boolean): string[] =>
    sources
      .filter((source) => source.startsWith("!") === excluding)
      .flatMap((source) => ["", "**"].map((within) => posix.join(source.replace(/^!/, ""), within)));
  return picomatch(globs(false), { dot: true, ignore: globs(true) });
}

/** For predictions that did not change: a warning if the model's code did. */
export async function findStalePredictions({ base }: Context, sources: string[]): Promise<Finding[]> {
  if (!base || sources.length === 0) return [];
  const isSource = await matchSources(sources);
  const changed = (await base.changes()).filter((path) => isSource(path));
  if (changed.length === 0) return [];
  return [
    {
      code: "stale-predictions",
      severity: "warning",
      title: "The predictions may be stale",
      message: `The PR changes ${quoteList(changed, 3)}, but not the predictions.`,
      doubt: "the model's code changed, and its predictions did not",
      remedies: ["Run the model again and commit its predictions"],
      data: { changed: changed.slice(0, 100) },
    },
  ];
}

/** A warning if the commit was compared with itself. */
export async function findSameCommit(context: Context): Promise<Finding[]> {
  if (!(await isSameCommit(context))) return [];
  return [
    {
      code: "same-commit",
      severity: "warning",
      title: "The base is this commit",
      message: `No tracked file differs from ${commitName(context)}, which is the one checked out. No change was tested.`,
      doubt: "the base is this commit",
      remedies: ["Switch to the branch with the change", "Name an earlier commit in `base-ref`, such as `HEAD^`"],
    },
  ];
}

/** For a branch that could not be fetched afresh. `branch` and `cause` are ready for a message. */
export function describeStaleBranch(branch: string, cause: string): Finding {
  return {
    code: "stale-base",
    severity: "warning",
    title: "The base may be out of date",
    message: `git could not fetch ${branch}: ${cause}. The clone's own copy was used, which an earlier job may have left.`,
    doubt: "the base may be out of date",
    remedies: ["Give git access to the remote", "Name the base by its commit id in `base-ref`"],
  };
}
