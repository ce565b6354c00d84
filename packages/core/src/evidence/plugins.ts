import type { Finding } from "../finding.js";
import type { DiagnoseContext, Plugin } from "../plugin.js";
import { copyOnRead, isTrusted } from "../trusted.js";

/** Asks each plugin in turn for its findings. `forOthers` gives what a third party may be shown. */
export async function findingsOf(
  plugins: readonly Plugin[],
  context: DiagnoseContext,
  forOthers = (): DiagnoseContext => context,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const plugin of plugins) {
    const own = isTrusted(plugin) ? context : copyContext(forOthers());
    for (const finding of (await plugin.diagnose?.(own, {})) ?? []) findings.push({ ...finding, plugin: plugin.name });
  }
  return findings;
}

function copyContext({ head, base, splits, metrics, gates, ...others }: DiagnoseContext): DiagnoseContext {
  return {
    ...others,
    ...structuredClone({ metrics, gates }),
    head: head && copyOnRead(head),
    base: base && copyOnRead(base),
    splits: Object.fromEntries(Object.entries(splits).map(([split, sample]) => [split, copyOnRead(sample)])),
  };
}
