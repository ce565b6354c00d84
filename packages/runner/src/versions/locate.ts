import { realpath } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { type Finding, quote } from "@predgate/core";
import { localCommit, type Repository, staysInside, workingPath } from "../git/index.js";
import type { Settings } from "../settings/schema.js";
import type { NamedFile } from "../workspace.js";
import { locate, type Workspace } from "../workspace.js";
import { type CommittedFile, findInSnapshot, fromFolder, type Snapshot } from "./tree.js";

/** A base commit's downloaded artifact, or the sentence that says why there is none and what to run. */
export type Artifact = { folder: string; finding?: Finding } | { missing: string };

/** What all the evaluations of one check share. */
export interface Context extends Workspace {
  repo: Repository;
  /** `null` when there is no earlier commit. */
  base: Snapshot | null;
  /** A temporary folder, removed when the check ends. */
  scratch: string;
  /** The flags or inputs: the settings, the config file, and the one evaluation to run. */
  overrides: Settings;
  config?: string;
  name?: string;
  artifact?: (commit: string, sources: string[]) => Promise<Artifact>;
}

/** A file of the working tree. A flag or input is trusted to name one in the temporary folder. */
export async function headFile(context: Context, name: string, trusted = false): Promise<NamedFile> {
  const path = await locate(context, name, trusted);
  const fromDirectory = relative(context.directory, path).replaceAll(sep, "/");
  return { path: await workingPath(context.repo, fromDirectory, context.scratch), name };
}

/** Where the base commit has a file, which the PR may have moved. */
export async function basePath({ repo, base }: Context, name: string): Promise<string | null> {
  return base && findInSnapshot(repo, base, name);
}

/** The base commit's copy of a file, which the PR may have moved. */
export async function baseFile(context: Context, name: string): Promise<CommittedFile | null> {
  const { base } = context;
  if (!base) return null;
  // Most files have stayed where they were, and need no search.
  const stayed = await base.copy(fromFolder(base.oldFolder, name));
  if (stayed) return stayed;
  const path = await basePath(context, name);
  return path === null ? null : base.copy(path);
}

/** Whether `path` is `place`, or lies in that folder. */
export function liesIn({ directory }: Context, place: string, path: string): boolean {
  return staysInside(relative(resolve(directory, place), resolve(directory, path)));
}

/** Whether the PR changes one of these files or folders, what it links to, or the submodule that holds it. */
export async function changesAnyOf(context: Context, places: string[]): Promise<boolean> {
  const changed = (await context.base?.changes()) ?? [];
  const targets = await Promise.all(
    places.map((place) => realpath(resolve(context.directory, place)).catch(() => place)),
  );
  const overlap = (one: string, other: string): boolean => liesIn(context, one, other) || liesIn(context, other, one);
  return changed.some((path) => [...places, ...targets].some((place) => overlap(place, path)));
}

/** Whether the base is the commit that is checked out, and no tracked file differs from it. */
export async function isSameCommit({ repo, base }: Context): Promise<boolean> {
  return base !== null && base.commit === (await localCommit(repo, "HEAD")) && (await base.changes()).length === 0;
}

export function samePath({ directory }: Context, one: string, other: string): boolean {
  return resolve(directory, one) === resolve(directory, other);
}

export function commitName({ base }: Context): string {
  return base ? `the base commit ${quote(base.commit.slice(0, 7))}` : "the base";
}
