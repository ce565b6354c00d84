import type { Finding } from "../finding.js";

/** A warning with a `doubt` is about this comparison, whatever the base has. */
const mayBeInherited = ({ severity, doubt }: Finding): boolean => severity === "warning" && doubt === undefined;

/** A fault that the PR spreads to many more rows is its own. */
function hasSpread(before: Finding, after: Finding): boolean {
  const [was, is] = [Number(before.data?.rows), Number(after.data?.rows)];
  return is > 2 * was && is >= was + 5;
}

/** Marks the warnings that the base gives on its own. `findInBase` is only called if there can be one. */
export async function markInherited(findings: Finding[], findInBase: () => Promise<Finding[]>): Promise<Finding[]> {
  if (!findings.some(mayBeInherited)) return findings;
  const old = (await findInBase()).filter(mayBeInherited);
  const isOld = (own: Finding): boolean =>
    old.some((other) => other.code === own.code && other.plugin === own.plugin && !hasSpread(other, own));
  return findings.map((own) => (mayBeInherited(own) && isOld(own) ? { ...own, inherited: true } : own));
}
