import type { Repository } from "@predgate/runner";
import { listRemotes, tryGit } from "@predgate/runner/internal";

/** The web address for a remote's URL, without any credentials. `null` for a path on a disk. */
export function toWebAddress(remote: string): string | null {
  const url = remote.replace(/^[\w.-]+@([\w.-]+):\/?/, "ssh://$1/");
  if (!URL.canParse(url)) return null;
  const { protocol, host, hostname, pathname } = new URL(url);
  const path = pathname.replace(/(\.git)?\/*$/, "");
  if (hostname === "" || !/^(\/[\w.~-]+)+$/.test(path)) return null;
  return /^https?:$/.test(protocol) ? `${protocol}//${host}${path}` : `https://${hostname}${path}`;
}

export async function findWebAddress(repo: Repository): Promise<string | null> {
  const { base } = await listRemotes(repo);
  if (base === undefined) return null;
  return toWebAddress((await tryGit(repo, ["config", `remote.${base}.url`])).stdout.trim());
}
