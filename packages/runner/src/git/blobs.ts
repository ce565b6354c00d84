import { closeSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { InputError, quote } from "@predgate/core";
import { tryGit } from "./command.js";
import { downloadContent, readPointer } from "./lfs.js";
import { fromTreePath, type Repository } from "./repository.js";

/** A file of a commit, and where to write it. */
export interface Blob {
  id: string;
  path: string;
  target: string;
}

const CHUNK_BYTES = 2 ** 20;
const LONGEST_HEADER = 128;

function fetchError(repo: Repository, { path }: Blob, cause: string): InputError {
  return new InputError(
    `Cannot fetch ${quote(fromTreePath(repo, path))} of an earlier commit: ${cause}. ` +
      "Check that the token has `contents: read`, or check out without `filter` and `sparse-checkout`.",
  );
}

/** Splits the output of `git cat-file --batch`, in which each blob is `ID blob SIZE`, its bytes, and a line feed. */
function splitBatch(repo: Repository, batch: number, blobs: Blob[]): void {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let position = 0;
  const read = (most: number): Buffer => buffer.subarray(0, readSync(batch, buffer, 0, most, position));
  for (const blob of blobs) {
    const header = /^\w+ blob (\d+)\n/.exec(read(LONGEST_HEADER).toString("latin1"));
    if (!header) throw fetchError(repo, blob, "the clone lacks it");
    position += header[0].length;
    const end = position + Number(header[1]);
    writeFileSync(blob.target, "");
    while (position < end) {
      const chunk = read(Math.min(CHUNK_BYTES, end - position));
      if (chunk.length === 0) throw fetchError(repo, blob, "git gave only a part of it");
      writeFileSync(blob.target, chunk, { flag: "a" });
      position += chunk.length;
    }
    position++;
  }
}

/** A partial clone would otherwise fetch the blobs one at a time. Any failure shows when they are read. */
export async function prefetch(repo: Repository, ids: string[]): Promise<void> {
  const { stdout } = await tryGit(repo, ["config", "--get-regexp", "^remote\\..*\\.promisor$", "true"]);
  const remote = /^remote\.(.+)\.promisor /.exec(stdout)?.[1];
  if (remote === undefined) return;
  const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--filter=blob:none"];
  const input = `${ids.join("\n")}\n`;
  await tryGit(repo, ["-c", "fetch.negotiationAlgorithm=noop", "fetch", ...options, "--stdin", "--", remote], {
    input,
  });
}

async function writeBatch(repo: Repository, blobs: Blob[], output: string): Promise<void> {
  const ids = blobs.map(({ id }) => id);
  await prefetch(repo, ids);
  const input = `${ids.join("\n")}\n`;
  const { ok, cause } = await tryGit(repo, ["cat-file", "--batch", "--buffer"], { input, output });
  if (!ok) throw fetchError(repo, blobs[0]!, cause);
  const batch = openSync(output, "r");
  try {
    splitBatch(repo, batch, blobs);
  } finally {
    closeSync(batch);
    rmSync(output);
  }
}

async function writeOne(repo: Repository, blob: Blob): Promise<void> {
  const { ok, cause } = await tryGit(repo, ["cat-file", "blob", blob.id], { output: blob.target });
  if (!ok) throw fetchError(repo, blob, cause);
}

/** Writes blobs with one git process, then fetches their Git LFS content. `spare` is a free path for a temporary file. */
export async function writeBlobs(repo: Repository, blobs: Blob[], spare: string): Promise<void> {
  if (blobs.length > 1) await writeBatch(repo, blobs, spare);
  else if (blobs[0]) await writeOne(repo, blobs[0]);
  for (const { path, target } of blobs) {
    const pointer = readPointer(target);
    if (pointer) await downloadContent(repo, pointer, fromTreePath(repo, path), target);
  }
}
