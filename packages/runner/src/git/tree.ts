import { posix } from "node:path";
import { git, records } from "./command.js";
import { type Repository, staysInside } from "./repository.js";
import { openSubmodule } from "./submodules.js";

/** One commit of a repository or of a submodule. */
export interface Tree {
  repo: Repository;
  commit: string;
}

/** A file, folder or submodule of a tree. */
export interface Entry extends Tree {
  type: "blob" | "tree" | "commit" | "symlink";
  id: string;
  /** From the top of `repo`. */
  path: string;
}

const SYMLINK_MODE = "120000";
const MOST_SYMLINKS = 40;

/** Runs `git ls-tree`, and puts `folder` in front of each path. */
export async function listEntries({ repo, commit }: Tree, args: string[], folder = ""): Promise<Entry[]> {
  return records(await git(repo, ["ls-tree", "-z", ...args])).map((record) => {
    const tab = record.indexOf("\t");
    const [mode, type, id = ""] = record.slice(0, tab).split(" ");
    const path = folder + record.slice(tab + 1);
    return { repo, commit, type: mode === SYMLINK_MODE ? "symlink" : (type as Entry["type"]), id, path };
  });
}

/**
 * The file or folder that a path leads to, through symlinks and submodules. `git cat-file --follow-symlinks` would
 * follow the first, but it calls a blob that a partial clone failed to fetch "missing". Each path on the way is
 * added to `passed`.
 */
export async function findEntry(tree: Tree, start: string, passed: string[] = []): Promise<Entry | null> {
  const { repo, commit } = tree;
  let path = start;
  for (let hops = 0; hops < MOST_SYMLINKS && staysInside(path); hops++) {
    if (path === ".") {
      const id = await git(repo, ["rev-parse", "--verify", "--end-of-options", `${commit}^{tree}`]);
      return { repo, commit, type: "tree", id: id.trim(), path: "" };
    }
    const steps = path.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"));
    const listed = await listEntries(tree, ["-t", "--end-of-options", commit, ...steps]);
    const entries = listed.filter((entry) => steps.includes(entry.path));
    const detour = entries.find(({ type }) => type === "symlink" || type === "commit");
    passed.push(detour?.path ?? path);
    if (!detour) return entries.find((entry) => entry.path === path) ?? null;

    const rest = path.slice(detour.path.length);
    if (detour.type === "commit") {
      const submodule = await openSubmodule(repo, detour.path, detour.id);
      return findEntry({ repo: submodule, commit: detour.id }, rest.slice(1) || ".");
    }
    const target = await git(repo, ["cat-file", "blob", detour.id]);
    if (posix.isAbsolute(target)) return null;
    path = posix.join(posix.dirname(detour.path), target, rest).replace(/\/$/, "");
  }
  return null;
}
