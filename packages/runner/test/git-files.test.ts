import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { createRepository, tempFolder } from "../../../test/support/repository.js";
import {
  changedPaths,
  confine,
  findOldPath,
  isTracked,
  listRemovals,
  openRepository,
  resolveCommit,
  workingPath,
} from "../src/git/index.js";
import { openSnapshot } from "../src/versions/tree.js";

const ROWS = Array.from({ length: 30 }, (_, row) => `row-${row},1,0\n`).join("");

async function exported(directory, path) {
  const copy = await openSnapshot(await openRepository(directory), "HEAD", tempFolder()).copy(path);
  return copy && readFileSync(copy.path, "utf8");
}

describe("a commit's copy of a path", () => {
  test("writes the commit's bytes under the same name, and gives the blob's id", async () => {
    const bytes = Uint8Array.from([0, 255, 13, 10, 128]);
    const origin = createRepository({ "eval/p.parquet": bytes });
    origin.write({ "eval/p.parquet": "edited" });
    const copy = await openSnapshot(await openRepository(origin.root), "HEAD", tempFolder()).copy("eval/p.parquet");
    expect(new Uint8Array(readFileSync(copy.path))).toEqual(bytes);
    expect([basename(copy.path), copy.id]).toEqual(["p.parquet", origin.git("rev-parse", "HEAD:eval/p.parquet")]);
  });

  test("takes paths from the directory, and gives null for what is not there", async () => {
    const { root } = createRepository({ "a/p.csv": "a", "b/p.csv": "b" });
    const paths = ["p.csv", "./p.csv", "../b/p.csv", join(root, "b/p.csv"), "q.csv", "p.csv/q", "../../p.csv"];
    const contents = await Promise.all(paths.map((path) => exported(join(root, "a"), path)));
    expect(contents).toEqual(["a", "a", "b", "b", null, null, null]);
  });

  const notOnWindows = process.platform === "win32" ? [] : [":(top)p.csv", "*.csv", "a\tb"];
  test.each(["--help", "预测 1.csv", ...notOnWindows])("takes %j as a plain name", async (name) => {
    expect(await exported(createRepository({ [name]: "mine", "p.csv": "other" }).root, name)).toBe("mine");
    const { root } = createRepository({ "p.csv": "other" });
    expect([await exported(root, name), await isTracked(await openRepository(root), name)]).toEqual([null, false]);
  });

  test("follows symlinks inside the repository only", async () => {
    const outside = createRepository({ "p.csv": "outside" }).root;
    const { root } = createRepository({
      "runs/7/p.csv": "seven",
      latest: { symlink: "runs/7/" },
      "eval/p.csv": { symlink: "../latest/p.csv" },
      absolute: { symlink: join(outside, "p.csv") },
      up: { symlink: `../${basename(outside)}/p.csv` },
      loop: { symlink: "loop" },
    });
    const contents = await Promise.all(["eval/p.csv", "absolute", "up", "loop"].map((path) => exported(root, path)));
    expect(contents).toEqual(["seven", null, null, null]);
  });

  test("writes a whole folder", async () => {
    const { root } = createRepository({
      "parts/0.csv": "0",
      "parts/day=1/1.csv": "1",
      "parts/2.csv": { symlink: "../two.csv" },
      "parts/self": { symlink: "." },
      "two.csv": "2",
    });
    const copy = await openSnapshot(await openRepository(root), "HEAD", tempFolder()).copy("parts/");
    expect(readdirSync(copy.path, { recursive: true }).sort()).toEqual(["0.csv", "2.csv", "day=1", "day=1/1.csv"]);
    expect(readFileSync(join(copy.path, "2.csv"), "utf8")).toBe("2");
  });

  test("fetches from a partial clone's remote, and throws when that is gone", async () => {
    const origin = createRepository({ "p.csv": "old p", "q.csv": "old q" });
    const clone = origin.clone(origin.commit({ "p.csv": "new", "q.csv": "new" }), { filter: "blob:none" });
    const repo = await openRepository(clone.root);
    const base = await resolveCommit(repo, "HEAD^");
    expect(readFileSync((await openSnapshot(repo, base, tempFolder()).copy("p.csv")).path, "utf8")).toBe("old p");
    clone.git("remote", "set-url", "origin", `${origin.url}-gone`);
    await expect(openSnapshot(repo, base, tempFolder()).copy("q.csv")).rejects.toThrow(/Cannot fetch `q.csv`/);
  });

  test("never passes a Git LFS pointer off as the content", async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 5000\n`;
    const { root } = createRepository({ "p.csv": pointer });
    await expect(exported(root, "p.csv")).rejects.toThrow(/`p.csv` is stored in Git LFS/);
    await expect(workingPath(await openRepository(root), "p.csv", tempFolder())).rejects.toThrow(/Git LFS/);
  });
});

describe("the working tree", () => {
  test("is read in place, even where a file is missing", async () => {
    const repo = await openRepository(createRepository({ "eval/p.csv": "p" }).root);
    for (const path of ["eval/p.csv", "eval", "gone.csv"]) {
      expect(await workingPath(repo, path, tempFolder())).toBe(join(repo.root, path));
    }
  });

  test("tells tracked files and folders from the rest", async () => {
    const origin = createRepository({ "eval/p.csv": "p", link: { symlink: "eval" }, made: { symlink: "new.csv" } });
    origin.write({ "new.csv": "n" });
    const repo = await openRepository(origin.root);
    const paths = ["eval/p.csv", "eval", "link/p.csv", "new.csv", "made", "../p.csv"];
    expect(await Promise.all(paths.map((path) => isTracked(repo, path)))).toEqual([
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
  });

  test("finds the old name of an edited file and of a folder", async () => {
    const origin = createRepository({ "m/old.csv": ROWS, "m/parts/0.csv": "zero" });
    origin.commit({ "m/old.csv": null, "m/new.csv": `${ROWS}x,1,1\n`, "m/parts": null, "m/shards/0.csv": "zero" });
    const repo = await openRepository(join(origin.root, "m"));
    const removals = await listRemovals(repo, "HEAD^");
    const before = ["new.csv", "shards", "other"].map((path) => findOldPath(repo, removals, path));
    expect(before).toEqual(["old.csv", "parts", null]);
  });

  test("lists changed paths from the directory", async () => {
    const origin = createRepository({ "m/a.py": "a", "m/same.py": "s", "lib/b.py": "b" });
    origin.write({ "m/a.py": "edited", "m/same.py": "s", "lib/b.py": null });
    expect(await changedPaths(await openRepository(join(origin.root, "m")), "HEAD")).toEqual(["../lib/b.py", "a.py"]);
  });
});

describe("confine", () => {
  test("gives the real path of what is inside any of the folders, there or not", async () => {
    const { root } = createRepository({ "eval/p.csv": "p", link: { symlink: "eval" }, "..dots": "" });
    const temp = tempFolder();
    expect(await confine(join(root, "link/p.csv"), [root])).toBe(join(root, "eval/p.csv"));
    expect(await confine(join(root, "link/gone.csv"), [root])).toBe(join(root, "eval/gone.csv"));
    expect(await confine(join(root, "..dots"), [root])).toBe(join(root, "..dots"));
    expect(await confine(join(temp, "base.csv"), [root, temp])).toBe(join(temp, "base.csv"));
  });

  test.each(["../p.csv", "out", "out/gone.csv", "parts", ".git/config", "config"])("refuses %s", async (path) => {
    const symlink = tempFolder();
    const { root } = createRepository({
      out: { symlink },
      "parts/a/b": { symlink },
      config: { symlink: ".git/config" },
    });
    await expect(confine(join(root, path), [root])).rejects.toThrow(/leads outside the workspace/);
  });
});
