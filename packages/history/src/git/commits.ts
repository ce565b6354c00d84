// The commits of the walk: the first parents of HEAD.
import { InputError, quote } from "@predgate/core";
import { parentsOf, type Repository } from "@predgate/runner";
import { fetch, git, isShallow, listRemotes, localCommit, records, tryGit } from "@predgate/runner/internal";
import { describeCommit } from "../chain.js";
import type { Commit } from "../types.js";

export interface TaggedCommit extends Commit {
  tags: string[];
}

const DEEPEN = "Run `git fetch --unshallow --tags`, or check out with `fetch-depth: 0`";
const FIELDS = ["%H", "%cI", "%s", "%D"];

/** Oldest first. */
export async function listCommits(repo: Repository, range: string[]): Promise<TaggedCommit[]> {
  const format = [`--format=${FIELDS.join("%x00")}`, "--encoding=UTF-8", "--no-show-signature", "--no-color"];
  const tagsOnly = ["--decorate=short", "--decorate-refs=refs/tags/"];
  const fields = records(await git(repo, ["log", "-z", "--first-parent", ...format, ...tagsOnly, ...range, "--"]));
  const commits: TaggedCommit[] = [];
  for (let at = 0; at < fields.length; at += FIELDS.length) {
    const [commit, date, subject, refs] = fields.slice(at, at + FIELDS.length) as [string, string, string, string];
    const tags = [...refs.matchAll(/tag: (\S+?)(?:, |$)/g)].map(([, tag]) => tag!);
    commits.push({ ...describeCommit(commit, date, subject), tags });
  }
  return commits.reverse();
}

export const isDate = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

/** The commit that `since` starts the walk at. `null` for a date before the first commit. */
export async function findStart(repo: Repository, since: string): Promise<TaggedCommit | null> {
  const commit = await localCommit(repo, since);
  if (!commit && isDate(since)) {
    return (await listCommits(repo, ["HEAD"])).findLast(({ date }) => Date.parse(date) <= Date.parse(since)) ?? null;
  }
  // A tag on a release branch stands for the commit at which that branch left.
  const start = commit && (await tryGit(repo, ["merge-base", commit, "HEAD"])).stdout.trim();
  if (start) return (await listCommits(repo, ["-1", start]))[0]!;
  const problem = commit ? "shares no history with HEAD" : "is not in this clone";
  const fix = (await isShallow(repo))
    ? `The clone is shallow. ${DEEPEN}`
    : "Give a tag, branch or commit, or a date such as `2026-10-01`. `git fetch --tags` brings newer ones";
  throw new InputError(`\`since\` is ${quote(since)}, which ${problem}. ${fix}.`);
}

/** Where `start` came in through a merge, the commits that the branch gained meanwhile do not follow from it. */
async function listLater(repo: Repository, start: string): Promise<TaggedCommit[]> {
  const later = await listCommits(repo, ["HEAD", `^${start}`]);
  if (!later[0] || (await parentsOf(repo, later[0].commit))[0] === start) return later;
  const descendants = new Set((await git(repo, ["rev-list", "--ancestry-path", `${start}..HEAD`, "--"])).split("\n"));
  return later.filter(({ commit }) => descendants.has(commit));
}

/** The commits from `since` to HEAD, oldest first. */
export async function walkFirstParents(repo: Repository, since?: string): Promise<TaggedCommit[]> {
  if (!(await localCommit(repo, "HEAD"))) throw new InputError("The repository has no commit, and so no history.");
  const start = since === undefined ? null : await findStart(repo, since);
  if (start) return [start, ...(await listLater(repo, start.commit))];
  const commits = await listCommits(repo, ["HEAD"]);
  const oldest = commits[0]!.commit;
  if ((await parentsOf(repo, oldest)).length === 0) return commits;
  throw new InputError(
    `The clone is shallow, and its history stops at ${quote(oldest.slice(0, 7))}. ${DEEPEN}. ` +
      "To use only what it holds, give a `since` that lies within it.",
  );
}

/** Gives a shallow clone its commits and tags. Old files stay on the server until they are needed. */
export async function fetchCommits(repo: Repository): Promise<void> {
  const { base: remote } = await listRemotes(repo);
  if (remote === undefined || !(await isShallow(repo))) return;
  const withoutFiles = "--filter=blob:none";
  const { ok, cause } = await fetch(repo, remote, [(await localCommit(repo, "HEAD"))!], ["--unshallow", withoutFiles]);
  if (!ok) {
    throw new InputError(
      `Cannot fetch the history: ${cause}. Give the token \`contents: read\`, or check out with \`fetch-depth: 0\`.`,
    );
  }
  // This fails where a tag of the clone differs from the server's, and still brings the others.
  await fetch(repo, remote, ["refs/tags/*:refs/tags/*"], [withoutFiles]);
}
