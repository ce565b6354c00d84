import { type Acceptance, type Evaluation, quote } from "@predgate/core";
import { acceptFiles, entryLines, PLACEHOLDER } from "../accept-files.js";
import { type Block, fold, paragraph } from "../document.js";

function writeEntry(entry: Acceptance): string {
  return `  - ${[...entryLines(entry), `reason: ${PLACEHOLDER}`].join("\n    ")}`;
}

export interface Branch {
  /** The web address of the repository that has the branch, which for a fork is the fork. */
  repository: string;
  name: string;
}

/** GitHub refuses an address of much more than twice this, and signing in on the way makes it longer. */
const LONGEST_LINK = 4000;

const encode = (text: string): string => encodeURIComponent(text.replace(/\p{Surrogate}/gu, ""));

/** A link for each entry to GitHub's new-file page, filled in. */
function linkToNewFiles(failed: Evaluation[], { repository, name }: Branch): Block[] {
  const folders = String(failed[0]!.assumed.directory ?? "")
    .split("/")
    .filter((step) => !/^\.{0,2}$/.test(step));
  return acceptFiles({ evaluations: failed }).flatMap(({ evaluation, path, text }) => {
    const query = `filename=${[...folders.map(encode), path].join("/")}&value=${encode(text)}`;
    const href = `${encodeURI(repository)}/new/${name.split("/").map(encode).join("/")}?${query}`;
    const label = `Or add the entry${failed.length > 1 ? ` for ${quote(evaluation, 40)}` : ""} on GitHub, and write your reason there.`;
    return href.length > LONGEST_LINK ? [] : { ...paragraph(label), href };
  });
}

/** One `accept` list for all evaluations, since a file can hold only one. */
export function acceptance(evaluations: Evaluation[], branch?: Branch): Block[] {
  const failed = evaluations.filter((evaluation) => evaluation.acceptance);
  if (failed.length === 0) return [];
  const { config, baseCommit, overrides } = failed[0]!.assumed;
  const limits = "An entry allows no worse than `worst`, and lapses when the baseline or the test set changes.";
  const list: Block = {
    type: "yaml",
    source: ["accept:", ...failed.map(({ acceptance }) => writeEntry(acceptance!))].join("\n"),
  };
  const title = "Intended? How to accept it";
  if (config === undefined) {
    return fold(title, "action", [
      paragraph(`Save this with your reason in a config file, and pass that with \`--config\`. ${limits}`),
      list,
    ]);
  }
  const paste = `this to the PR's ${quote(config)}, with your reason. If it has an \`accept\` list, add to that. ${limits}`;
  if (baseCommit === undefined) return fold(title, "action", [paragraph(`Add ${paste}`), list]);
  const flags = overrides || !/^predgate\.ya?ml$/.test(config) ? " with this check's settings as flags" : "";
  return fold(title, "action", [
    paragraph(`Run \`predgate accept --reason "Why"\`${flags}, and commit the file that it writes.`),
    ...(branch ? linkToNewFiles(failed, branch) : []),
    paragraph(`Or add ${paste}`),
    list,
  ]);
}

/** Why a change was accepted. The placeholder, pasted as it was, is no reason. */
export function acceptedReason({ accepted }: Evaluation): Block[] {
  if (accepted === null) return [];
  const words = String(accepted).trim().replace(/\.$/, "").toLowerCase();
  if (words === "" || words === PLACEHOLDER.toLowerCase()) return [paragraph("Accepted with no reason given.")];
  return [{ ...paragraph(accepted), lead: "Reason given:" }];
}
