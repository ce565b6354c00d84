// Starts the bundle from V8's code cache, which the build writes. That spares a sixth of a small comparison's time.
// V8 turns down a cache from another version of Node, and then compiles the code as usual.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

/** The chunk to run, which the build fills in. */
declare const ENTRY: string;

/** Each chunk that has run, by its path, for the build to save its cache. */
export const scripts = new Map<string, Script>();
const exportsByPath = new Map<string, object>();

function runChunk(path: string): object {
  const cachedData = existsSync(`${path}.cache`) ? readFileSync(`${path}.cache`) : undefined;
  const script = new Script(readFileSync(path, "utf8"), { filename: path, cachedData });
  scripts.set(path, script);
  const chunk = { exports: {} };
  script.runInThisContext()(chunk, load, pathToFileURL(path).href);
  // The copy has plain values in place of getters, which would slow every call between chunks.
  return { __esModule: true, ...chunk.exports };
}

/** What a chunk calls for each of its imports. */
function load(specifier: string): unknown {
  if (specifier.startsWith("file:")) {
    // A user's plugin. The chunk awaits what it is given, and so gets the module.
    const loading = import(specifier);
    // biome-ignore lint/suspicious/noThenProperty: the chunk copies own properties only, which a promise has none of.
    return { then: loading.then.bind(loading) };
  }
  if (!specifier.startsWith("./")) return require(specifier);
  const path = join(__dirname, specifier);
  if (!exportsByPath.has(path)) exportsByPath.set(path, runChunk(path));
  return exportsByPath.get(path);
}

load(ENTRY);
