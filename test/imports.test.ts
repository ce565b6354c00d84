import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";

const PACKAGES = readdirSync(join(ROOT, "packages"));
const PLUGINS = PACKAGES.filter((name) => name.startsWith("plugin-"));
const MAY_IMPORT = {
  core: [],
  "plugin-loss": ["core"],
  "plugin-detection": ["core"],
  "plugin-diagnostics": ["core"],
  "plugin-multilabel": ["core"],
  "plugin-spans": ["core"],
  "plugin-retrieval": ["core"],
  "plugin-answers": ["core"],
  "plugin-harnesses": ["core"],
  "plugin-structured": ["core"],
  "plugin-text": ["core"],
  readers: ["core"],
  report: ["core"],
  runner: ["core", "readers", ...PLUGINS],
  history: ["runner", "report", "core"],
  cli: ["history", "runner", "report", "core"],
  action: ["history", "runner", "report", "core"],
};
const RUN_IN_A_BROWSER = ["core", ...PLUGINS];

const sourceFiles = (name) =>
  readdirSync(join(ROOT, "packages", name, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));

function importsIn(name) {
  return sourceFiles(name).flatMap((file) => {
    const source = readFileSync(join(ROOT, "packages", name, "src", file), "utf8");
    const found = [...source.matchAll(/(?:\bfrom |^import |\bimport\()"([^"\s]+)"/gm)];
    return found.map(([, specifier]) => ({ file, specifier }));
  });
}

test.each(PACKAGES)("%s imports only what its place in the architecture allows", (name) => {
  const folder = join(ROOT, "packages", name);
  const imports = importsIn(name);
  const forbidden = imports.filter(({ file, specifier }) => {
    if (specifier.endsWith(".schema.json")) return false;
    if (specifier.startsWith("."))
      return relative(folder, join(folder, "src", dirname(file), specifier)).startsWith("..");
    if (specifier.endsWith("/internal") && PLUGINS.includes(name)) return true;
    if (specifier.startsWith("@predgate/")) return !MAY_IMPORT[name].includes(specifier.split("/")[1]);
    if (specifier.startsWith("@actions/")) return name !== "action";
    return specifier.startsWith("node:") && RUN_IN_A_BROWSER.includes(name);
  });
  expect(imports.length).toBeGreaterThan(0);
  expect(forbidden).toEqual([]);
});

/** For each folder of a package's source, the other folders that it imports. Files at the top belong to none. */
function folderImports(name) {
  const source = join(ROOT, "packages", name, "src");
  const edges = new Map();
  for (const { file, specifier } of importsIn(name).filter(({ specifier }) => specifier.startsWith("."))) {
    const [from, to] = [dirname(file), relative(source, join(source, dirname(file), dirname(specifier)))];
    const isNested = from.startsWith(to + sep) || to.startsWith(from + sep);
    if (from === "." || to === "" || from === to || isNested) continue;
    edges.set(from, (edges.get(from) ?? new Set()).add(to));
  }
  return edges;
}

test.each(PACKAGES)("no folder of %s imports itself through others", (name) => {
  const edges = folderImports(name);
  const cyclesFrom = (path) =>
    [...(edges.get(path.at(-1)) ?? [])].flatMap((next) => {
      if (next === path[0]) return [[...path, next].join(" → ")];
      return path.includes(next) ? [] : cyclesFrom([...path, next]);
    });
  expect([...edges.keys()].flatMap((folder) => cyclesFrom([folder]))).toEqual([]);
});

test("each folder of core imports only those before it on the data's path", () => {
  const order = ["rows", "pairing", "measure", "noise", "gates", "evidence", "tasks", "arrays"];
  const place = (folder) => order.indexOf(folder.split(sep)[0]);
  const edges = [...folderImports("core")].flatMap(([from, others]) => [...others].map((to) => [from, to]));
  expect(edges.length).toBeGreaterThan(order.length);
  expect(edges.filter(([from, to]) => place(to) < 0 || place(to) > place(from))).toEqual([]);
});

test("outside tasks/, no line of core asks which task it has", () => {
  const source = join(ROOT, "packages/core/src");
  const asks = /\b(?:task|task\.id) [!=]== "|\bkind [!=]== "(?:classes|values|task)"/;
  const files = sourceFiles("core").filter((file) => asks.test(readFileSync(join(source, file), "utf8")));
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => !file.startsWith(`tasks${sep}`))).toEqual([]);
});

const IMPORT_OF_VALUES = /(?:^import (?!type )[^;]*?|\bimport\()"([^"]+)"/gm;

test("the runner's judge/ imports no file system, git or reader, and only types from what loads files", () => {
  const folder = join(ROOT, "packages/runner/src/judge");
  const statements = readdirSync(folder).flatMap((file) => [
    ...readFileSync(join(folder, file), "utf8").matchAll(IMPORT_OF_VALUES),
  ]);
  const allowed = /^(@predgate\/core|\.\/|\.\.\/(readings\/|one-file\.js))/;
  expect(statements.length).toBeGreaterThan(10);
  expect(statements.map(([, specifier]) => specifier).filter((specifier) => !allowed.test(specifier))).toEqual([]);
});

test("nor does judge/ reach the file system or git through the runner's other files", () => {
  const source = join(ROOT, "packages/runner/src");
  const reached = new Set(sourceFiles("runner").filter((file) => file.startsWith(`judge${sep}`)));
  const ownFiles = reached.size;
  for (const file of reached) {
    if (!file.endsWith(".ts")) continue;
    for (const [, name] of readFileSync(join(source, file), "utf8").matchAll(IMPORT_OF_VALUES)) {
      reached.add(name.startsWith(".") ? join(dirname(file), name.replace(/js$/, "ts")) : name);
    }
  }
  expect(reached.size).toBeGreaterThan(ownFiles);
  expect([...reached].filter((name) => /^(node:|git|versions|threads)/.test(name))).toEqual([]);
});
