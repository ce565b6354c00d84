// `predgate accept`: writes the entries that a failed check offers.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError, quote, type Result } from "@predgate/core";
import { type AcceptFile, acceptFiles } from "@predgate/report";
import { cannotWrite, deliver } from "./output.js";
import { printable, type Terminal } from "./terminal.js";

/** It never replaces a file, which may hold someone's words. It gives the path that it used. */
async function writeNew({ path, text }: AcceptFile, copy = 1): Promise<string> {
  const free = copy === 1 ? path : path.replace(/\.yml$/, `-${copy}.yml`);
  try {
    await mkdir(dirname(free), { recursive: true });
    await writeFile(free, text, { flag: "wx" });
    return free;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "open") return writeNew({ evaluation: "", path, text }, copy + 1);
    throw new InputError(cannotWrite(quote(free), error, "Check that `.predgate/accept` can be a folder here."));
  }
}

/** Accepts every failed gate of a check, and gives the exit code. After an error it writes nothing. */
export async function accept(result: Result, reason: string, terminal: Terminal): Promise<number> {
  if (result.errors.length > 0) return deliver({ ...result, evaluations: [] }, { format: "text" }, terminal);
  const say = (line: string): void => void terminal.stdout.write(`${printable(line)}\n`);
  const files = acceptFiles(result, reason);
  for (const file of files) {
    const { gates } = result.evaluations.find(({ name }) => name === file.evaluation)!;
    const failed = gates.filter(({ status }) => status === "fail");
    say(`Wrote ${quote(await writeNew(file), 200)}. For ${quote(file.evaluation)} it accepts:`);
    for (const gate of failed.slice(0, 10)) say(`  ${gate.reason}`);
    if (failed.length > 10) say(`  And ${failed.length - 10} more.`);
  }
  say(files.length === 0 ? "No gate fails, so there is nothing to accept." : "Commit this with the change.");
  return 0;
}
