import { InputError, quote, type Result } from "@predgate/core";
import { git, tryGit } from "./command.js";
import { fetch, isShallow, listRemotes, mustRefresh, type Remotes } from "./remotes.js";
import type { Repository } from "./repository.js";

const FULL_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

/** The id of a commit that the clone already holds, or `null`. */
export async function localCommit(repo: Repository, ref: string): Promise<string | null> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  const { ok, stdout } = await tryGit(repo, args);
  const id = stdout.trim();
  return ok && /^[0-9a-f]+$/.test(id) ? id : null;
}

/** The commit that is checked out, as a result gives it. Nothing before the first commit. */
export async function describeHead(repo: Repository): Promise<Pick<Result, "commit">> {
  const format = ["--format=%H%x00%cI%x00%s", "--encoding=UTF-8", "--no-show-signature"];
  const [id, date, subject] = (await tryGit(repo, ["log", "-1", "-z", ...format, "HEAD", "--"])).stdout.split("\0");
  return id ? { commit: { id, date: date!, subject: subject! } } : {};
}

/** A commit's parents, read from the object itself, since a shallow clone hides them from `HEAD^`. */
export async function parentsOf(repo: Repository, commit: string): Promise<string[]> {
  const [header = ""] = (await git(repo, ["cat-file", "commit", "--end-of-options", commit])).split("\n\n");
  return [...header.matchAll(/^parent ([0-9a-f]+)$/gm)].map((match) => match[1]!);
}

/**
 * The id of the commit that a branch, tag, id or `HEAD~2` names. One that the clone lacks is fetched, at depth 1 only
 * if the clone is shallow already. In CI a branch or tag is always fetched.
 */
export async function resolveCommit(repo: Repository, ref: string): Promise<string> {
  if (ref === "" || /^[-+^]|[\p{Cc}:*]/u.test(ref)) {
    throw new InputError(`${quote(ref)} is not a git ref. Give a branch, a tag or a commit id.`);
  }
  const local = await localCommit(repo, ref);
  const cannotMove = FULL_ID.test(ref) || /^(HEAD|@)($|[~^@{])/.test(ref);
  if (local && (cannotMove || !mustRefresh(repo))) return local;

  const step = /^(.+)([~^])(\d{0,3})$/.exec(ref);
  if (step) return resolveAncestor(repo, ref, step[1]!, step[2]!, Number(step[3] || 1));
  if (local) return refresh(repo, ref, local);
  return findMissing(repo, ref);
}

async function resolveAncestor(
  repo: Repository,
  ref: string,
  start: string,
  sign: string,
  count: number,
): Promise<string> {
  let commit = await resolveCommit(repo, start);
  // `~3` is the first parent three times over, and `^3` is the third parent.
  const [generations, index] = sign === "~" ? [count, 0] : [Math.min(count, 1), count - 1];
  for (let generation = 0; generation < generations; generation++) {
    const parent = (await parentsOf(repo, commit))[index];
    if (!parent) throw new InputError(`${quote(ref)} names a parent that does not exist. Give another base ref.`);
    commit = await resolveCommit(repo, parent);
  }
  return commit;
}

/** The remote to ask for a ref, and the name that it has there. */
function locateRef(repo: Repository, ref: string, { base, names }: Remotes): { remote?: string; name: string } {
  const short = ref.replace(/^refs\/remotes\//, "");
  const named = names.find((remote) => short.startsWith(`${remote}/`));
  if (named === undefined) return { remote: base, name: ref };
  // A workflow that says `origin/main` means the base repository's, also when the checkout made a fork `origin`.
  const remote = named === "origin" && repo.session?.remote !== undefined ? base : named;
  const branch = short.slice(named.length + 1);
  return { remote, name: branch === "HEAD" ? branch : `refs/heads/${branch}` };
}

interface Fetched {
  commit: string | null;
  cause: string;
  /** Whether the remote answered that it has no such ref. */
  absent: boolean;
}

async function tryFetch(repo: Repository, remote: string, name: string): Promise<Fetched> {
  const { ok, cause } = await fetch(repo, remote, [name], (await isShallow(repo)) ? ["--depth=1"] : []);
  if (!ok) return { commit: null, cause, absent: /find remote ref/.test(cause) };
  return { commit: await localCommit(repo, "FETCH_HEAD"), cause: "it is not a commit", absent: false };
}

/** The remote's commit for a branch or tag that the clone has at `local`. */
async function refresh(repo: Repository, ref: string, local: string): Promise<string> {
  const args = ["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref];
  const fullName = (await tryGit(repo, args)).stdout.trim();
  const { remote, name } = locateRef(repo, fullName, await listRemotes(repo));
  if (remote === undefined || !/^refs\/(heads|tags|remotes)\//.test(fullName)) return local;
  const { commit, cause, absent } = await tryFetch(repo, remote, name);
  if (commit) return commit;
  // A tag seldom moves, and a local branch that the remote lacks is the job's own.
  const isOwn = fullName.startsWith("refs/tags/") || (absent && fullName.startsWith("refs/heads/"));
  if (!isOwn) repo.session?.onStale?.(quote(ref), cause);
  return local;
}

async function findMissing(repo: Repository, ref: string): Promise<string> {
  if (ref === "HEAD") throw new InputError("The repository has no commit yet. Commit the predictions first.");
  const remotes = await listRemotes(repo);
  const { remote, name } = locateRef(repo, ref, remotes);
  if (remote === undefined) {
    throw new InputError(
      `Cannot find the commit ${quote(ref)}, and there is no remote to fetch it from. ` +
        "Give a branch, a tag or a commit that this repository has.",
    );
  }
  if (FULL_ID.test(ref)) return fetchCommit(repo, remotes.all, ref);
  const tracking = `${remote}/${name.replace(/^refs\/heads\//, "")}`;
  const tracked = await localCommit(repo, `refs/remotes/${tracking}`);
  if (!tracked) return fetchCommit(repo, [remote], name);
  return mustRefresh(repo) ? refresh(repo, tracking, tracked) : tracked;
}

/** Fetches what the first remote that has it calls `name`, and gives its commit. */
export async function fetchCommit(repo: Repository, remotes: string[], name: string): Promise<string> {
  const failures: string[] = [];
  for (const remote of remotes) {
    const { commit, cause } = await tryFetch(repo, remote, name);
    if (commit) return commit;
    failures.push(`from ${quote(remote)}: ${cause}`);
  }
  const fix = /^[0-9a-f]{4,39}$/.test(name)
    ? "Only a full commit id can be fetched: give all of its digits"
    : "Check that it exists and that the token has `contents: read`";
  throw new InputError(
    `Cannot fetch the base commit ${quote(name)} ${failures.join(", or ")}. ${fix}, or check out with \`fetch-depth: 0\`.`,
  );
}
