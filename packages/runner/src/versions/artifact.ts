import { readdir } from "node:fs/promises";
import { join, posix, sep } from "node:path";

/**
 * Where an artifact holds a file or folder. An upload drops the folders that its paths share, so the longest end of the
 * path that is there wins. An artifact of one folder of part files is that folder.
 */
export async function findInArtifact(folder: string, path: string): Promise<string | null> {
  const entries = (await readdir(folder, { recursive: true })).map((entry) => entry.replaceAll(sep, "/"));
  const steps = posix.normalize(path.replaceAll("\\", "/")).split("/").filter(Boolean);
  for (let start = 0; start < steps.length; start++) {
    const end = steps.slice(start).join("/");
    if (entries.includes(end)) return join(folder, end);
    // An upload from above the working directory has more folders in front.
    const longer = start === 0 ? entries.filter((entry) => entry.endsWith(`/${end}`)) : [];
    if (longer.length === 1) return join(folder, longer[0]!);
  }
  return posix.extname(path) === "" && entries.some((entry) => entry.startsWith("part-")) ? folder : null;
}
