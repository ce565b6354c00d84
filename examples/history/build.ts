// Builds a small repository with a quarter's history, and draws its page: `npm run demo:history`.
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { QUARTER } from "./quarter.js";
import { writeRepository } from "./repository.js";

const CLI = join(import.meta.dirname, "../../packages/cli/dist/predgate.js");

const folder = mkdtempSync(join(tmpdir(), "predgate-quarter-"));
writeRepository(folder, QUARTER);
const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: folder, stdio: "inherit" });
// The page's links need an address. Nothing is fetched from it.
run("git", "remote", "add", "origin", "https://github.example/acme/models");
run(process.execPath, CLI, "history");
run(process.execPath, CLI, "history", "--format", "html", "--output", join(folder, "history.html"));
