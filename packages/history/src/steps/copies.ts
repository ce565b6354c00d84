// Copies of a version's files in the temporary folder. The working tree is never written to.
import { rm } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { InputError, quote } from "@predgate/core";
import { exportEntry, type NamedFile } from "@predgate/runner/internal";
import type { Found, Timeline } from "../git/timeline.js";

export interface Copies {
  /** A file as the commit at `at` has it. One that several versions share, such as the truth, is copied once. */
  open(found: Found, at: number): Promise<NamedFile>;
  /** Removes every copy but those of these files. */
  keepOnly(files: (string | { path: string } | undefined)[]): Promise<void>;
}

export function openCopies({ repo, commits }: Timeline, scratch: string): Copies {
  const copies = new Map<string, string>();
  return {
    async open({ path, entry, error }, at) {
      if (error) throw error;
      if (!entry) throw new InputError(`This commit has no ${quote(path)}.`);
      const key = `${entry.id} ${path}`;
      if (!copies.has(key)) copies.set(key, await exportEntry(entry, resolve(repo.directory, path), scratch));
      return { path: copies.get(key)!, name: `${commits[at]!.commit.slice(0, 7)}:${path}` };
    },
    async keepOnly(files) {
      for (const [key, copy] of copies) {
        if (files.some((file) => (typeof file === "object" ? file.path : file) === copy)) continue;
        copies.delete(key);
        await rm(dirname(copy), { recursive: true, force: true });
      }
    },
  };
}
