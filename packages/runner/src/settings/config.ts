import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { type AcceptEntry, InputError, messageOf, quote, quoteList, suggestion } from "@predgate/core";
import type { core, ZodMiniType } from "zod/mini";
import { describeIssue, firstIssue, requirement } from "../problems.js";
import { configSchema, KEYS, type Settings } from "./schema.js";
import { findRepeatedKey, keepAsTyped, linkAliases } from "./yaml-nodes.js";

const MOST_BYTES = 2 ** 20;
const MOST_ALIASES = 100;

export interface Config {
  /** The settings at the top level, which every evaluation starts from. */
  shared: Settings;
  evaluations: Map<string, Settings>;
  accept: AcceptEntry[];
}

export const NO_CONFIG: Config = { shared: {}, evaluations: new Map(), accept: [] };

function describe(issue: core.$ZodIssue, topKeys: string[]): { path: PropertyKey[]; problem: string } {
  if (issue.code !== "unrecognized_keys") return { path: issue.path, problem: describeIssue(issue, "The file") };
  const key = issue.keys[0]!;
  const inSlice = issue.path.findLast((step) => typeof step === "string") === "slice";
  const section = issue.path.length < 2 ? topKeys : KEYS[issue.path.at(-2) as keyof typeof KEYS];
  const known = inSlice && section !== KEYS.evaluations && section !== KEYS.measures ? KEYS.slice : section;
  const misplaced = topKeys.includes(key) && !KEYS.evaluations.includes(key) ? " It belongs at the top level." : "";
  const hint = misplaced || suggestion(key, known) || ` The keys here are ${quoteList(known, 50)}.`;
  return { path: [...issue.path, key], problem: `${quote(key)} is not a known key.${hint}` };
}

function failIn(name: string): (problem: string, line?: number) => never {
  return (problem, line) => {
    throw new InputError(`${quote(name)}${line ? `, line ${line}` : ""}: ${problem}`, { file: name, line });
  };
}

export const DEFAULT_NAMES = ["predgate.yml", "predgate.yaml"];

/** The name of a folder's config, whether or not it has one. */
export function findConfigName(directory: string): string {
  const [name = DEFAULT_NAMES[0]!, other] = DEFAULT_NAMES.filter((each) => existsSync(join(directory, each)));
  if (other) throw new InputError("Both `predgate.yml` and `predgate.yaml` exist. Keep one, or name one in `config`.");
  return name;
}

/** Reads and validates a `predgate.yml`. `name` is for messages. */
export async function readConfig(path: string, name: string): Promise<Config> {
  return parseConfig(await readYamlText(path, name), name);
}

export async function readYamlText(path: string, name: string): Promise<string> {
  const fail = failIn(name);
  const stats = await stat(path).catch(() => fail("there is no such file. Check `config`."));
  if (stats.size > MOST_BYTES) fail("it is over the limit of 1 MiB for a config. Check `config`.");
  return readFile(path, "utf8").catch((error) => fail(`it cannot be read: ${quote(messageOf(error))}.`));
}

/** Parses YAML and validates it. An error names the line. `topKeys` are those that the schema has at its top. */
export async function parseYaml<T>(text: string, name: string, schema: ZodMiniType<T>, topKeys: string[]): Promise<T> {
  const fail = failIn(name);
  const { default: yaml } = await import("yaml");
  const lineCounter = new yaml.LineCounter();
  // The library's own check for repeated keys compares each key with every other.
  const options = { lineCounter, prettyErrors: false, merge: true, stringKeys: true, uniqueKeys: false };
  const document = yaml.parseDocument(text, options);
  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) {
    const star = text[syntax.pos[0]] === "*" ? ' Put quotes around a value that starts with a star, as in `"*"`.' : "";
    fail(`this is not valid YAML: ${quote(syntax.message)}.${star}`, lineCounter.linePos(syntax.pos[0]).line);
  }
  const repeated = findRepeatedKey(yaml, document);
  if (repeated) {
    const { line } = lineCounter.linePos(repeated.range![0]);
    fail(`this is not valid YAML: the key ${quote(String(repeated.value))} is given twice. Remove one.`, line);
  }
  keepAsTyped(yaml, document);
  linkAliases(yaml, document);
  let content: unknown;
  try {
    content = document.toJS({ maxAliasCount: MOST_ALIASES }) ?? {};
  } catch (error) {
    const advice = `The limit is ${MOST_ALIASES} uses, and a value that starts with a star needs quotes`;
    fail(`a YAML alias cannot be expanded: ${quote(messageOf(error))}. ${advice}.`);
  }
  const parsed = schema.safeParse(content, { error: requirement, reportInput: true });
  if (!parsed.success) {
    const { path: steps, problem } = describe(firstIssue(parsed.error.issues), topKeys);
    const nodes = steps.map((_, index) => document.getIn(steps.slice(0, index + 1), true));
    const parent = steps.length > 1 ? nodes.at(-2) : document.contents;
    const key = yaml.isMap(parent) ? parent.items.find((pair) => String(pair.key) === steps.at(-1))?.key : null;
    const start = [document.contents, ...nodes, key].findLast(yaml.isNode)?.range?.[0] ?? 0;
    return fail(problem, lineCounter.linePos(start).line);
  }
  return parsed.data;
}

export async function parseConfig(text: string, name: string): Promise<Config> {
  const { evaluations, accept, ...shared } = await parseYaml(text, name, configSchema, KEYS.top);
  const named = Object.entries(evaluations ?? {}).map(([key, own]): [string, Settings] => [key, { ...shared, ...own }]);
  return { shared, evaluations: new Map(named), accept: accept ?? [] };
}
