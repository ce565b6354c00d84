// Plumbing for predgate's own packages. Nothing here is promised to stay.

export { readHeadConfig } from "./check/configs.js";
export { withScratch } from "./check/scratch.js";
export { matchSources } from "./check/stale.js";
export { prefetch } from "./git/blobs.js";
export { areTracked, changedPaths, findRenamed, listRemovals, type Removal } from "./git/changes.js";
export { git, records, tryGit } from "./git/command.js";
export { localCommit } from "./git/commits.js";
export { exportEntry } from "./git/export.js";
export { workingPath } from "./git/lfs.js";
export { fetch, isShallow, listRemotes } from "./git/remotes.js";
export { openRepository, toTreePath } from "./git/repository.js";
export { type Entry, findEntry } from "./git/tree.js";
export { plan } from "./judge/plan.js";
export { ACCEPT_FOLDER, isEntryFile, parseEntry } from "./settings/accept-files.js";
export { type Config, DEFAULT_NAMES, readConfig } from "./settings/config.js";
export { parseOverrides, withOverrides } from "./settings/overrides.js";
export { DESCRIBING, furtherPaths, only, without } from "./settings/roles.js";
export type { Settings } from "./settings/schema.js";
export { checkOverridesFit, declaredEvaluations, oneEvaluation } from "./settings/select.js";
export { load, type Version } from "./versions/load.js";
export { type ReadyRules, setUpRules, taskOfOptions } from "./versions/rules.js";
export { locate, type NamedFile, type Workspace } from "./workspace.js";
