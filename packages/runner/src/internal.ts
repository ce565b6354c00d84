// Plumbing for predgate's own packages. Nothing here is promised to stay.
export { prefetch } from "./git/blobs.js";
export { changedPaths, findRenamed, isTracked, listRemovals, type Removal } from "./git/changes.js";
export { git, records, tryGit } from "./git/command.js";
export { localCommit } from "./git/commits.js";
export { exportEntry } from "./git/export.js";
export { fetch, isShallow, listRemotes } from "./git/remotes.js";
export { openRepository, toTreePath } from "./git/repository.js";
export { type Entry, findEntry } from "./git/tree.js";
