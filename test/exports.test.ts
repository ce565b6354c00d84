import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";

const pages = execFileSync("git", ["ls-files", "docs/*.md", "packages/*/README.md"], { cwd: ROOT, encoding: "utf8" });
const texts = pages
  .trim()
  .split("\n")
  .map((page) => readFileSync(join(ROOT, page), "utf8"));
const code = texts.flatMap((text) => text.match(/```[\s\S]*?```|`[^`\n]+`/g) ?? []);
const shown = new Set(["default", ...code.join(" ").split(/\W+/)]);
const libraries = readdirSync(join(ROOT, "packages")).filter((name) => !["action", "cli"].includes(name));

test.each(libraries)("every value that %s exports is in the docs", async (name) => {
  const exported = await import(join(ROOT, "packages", name, "src/index.ts"));
  expect(Object.keys(exported).filter((value) => !shown.has(value))).toEqual([]);
});
