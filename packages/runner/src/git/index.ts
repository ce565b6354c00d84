export {
  areTracked,
  changedPaths,
  findOldPath,
  findYamlWith,
  isIgnored,
  isTracked,
  listRemovals,
  type Removal,
} from "./changes.js";
export { describeHead, localCommit, parentsOf, resolveCommit } from "./commits.js";
export { confine } from "./confine.js";
export { exportEntry } from "./export.js";
export { workingPath } from "./lfs.js";
export { mergeBase } from "./merge-base.js";
export { mustRefresh } from "./remotes.js";
export { type GitAccess, openRepository, type Repository, staysInside, toTreePath } from "./repository.js";
export { RemovedSubmoduleError } from "./submodules.js";
export { findEntry } from "./tree.js";
