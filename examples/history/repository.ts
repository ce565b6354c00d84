// Writes a whole git history with one process, which takes a moment even for thousands of commits.
import { execFileSync } from "node:child_process";

export interface Commit {
  subject?: string;
  date?: Date;
  /** By path: the new content, or `null` to delete. */
  files: Record<string, string | null>;
  tag?: string;
}

const FIRST_DAY = Date.UTC(2026, 6, 1);
const HOUR = 3_600_000;

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

function describe({ subject = "Change", date, files, tag }: Commit, index: number): string {
  const seconds = Math.floor((date?.getTime() ?? FIRST_DAY + index * HOUR) / 1000);
  const changes = Object.entries(files).map(([path, content]) =>
    content === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(content)}`,
  );
  return [
    `commit refs/heads/main\nmark :${index + 1}\ncommitter example <example@example.invalid> ${seconds} +0000\n`,
    data(subject),
    ...changes,
    tag === undefined ? "" : `reset refs/tags/${tag}\nfrom :${index + 1}\n`,
  ].join("");
}

/** Makes an empty folder a repository with these commits on `main`, and checks the last one out. */
export function writeRepository(folder: string, commits: Commit[]): void {
  const git = (args: string[], input?: string) => execFileSync("git", args, { cwd: folder, input });
  git(["init", "--quiet", "--initial-branch=main"]);
  git(["fast-import", "--quiet"], commits.map(describe).join(""));
  git(["reset", "--quiet", "--hard"]);
}
