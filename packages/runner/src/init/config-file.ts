// Where an evaluation goes in the config, which may hold others already.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { InputError, quote } from "@predgate/core";
import type { Node, YAMLMap } from "yaml";
import { type Config, findConfigName, NO_CONFIG, parseConfig, readYamlText } from "../settings/config.js";
import { editConfig } from "../settings/edit.js";
import type { Settings } from "../settings/schema.js";
import { indent } from "../settings/write.js";

const SCHEMA = "https://raw.githubusercontent.com/OWNER/predgate/main/schemas/config.schema.json";
const NOT_SETTINGS = ["evaluations", "accept"];

export interface ConfigFile {
  name: string;
  /** Absent until the file is written. */
  text?: string;
  evaluations: Config["evaluations"];
  /** The settings that a new evaluation would start from. */
  shared: Settings;
  /** Whether the top level is itself an evaluation, which must make room for a second. */
  isFlat: boolean;
}

export async function openConfig(directory: string): Promise<ConfigFile> {
  const name = findConfigName(directory);
  const text = existsSync(join(directory, name)) ? await readYamlText(join(directory, name), name) : undefined;
  const { evaluations, shared } = text === undefined ? NO_CONFIG : await parseConfig(text, name);
  if (evaluations.size > 0 || shared.predictions === undefined)
    return { name, text, evaluations, shared, isFlat: false };
  return { name, text, evaluations: new Map([["default", shared]]), shared: {}, isFlat: true };
}

/** The first evaluation is `default`. A later one is called after its file, or its folder where that says more. */
export function chooseName({ name: config, evaluations }: ConfigFile, file: string, wanted?: string): string {
  if (wanted !== undefined && evaluations.has(wanted))
    throw new InputError(`${quote(config)} already has an evaluation ${quote(wanted)}. Choose another \`--name\`.`);
  if (wanted !== undefined || evaluations.size === 0) return wanted ?? "default";
  const parts = posix
    .normalize(file)
    .split("/")
    .reverse()
    .map((part) => part.split(".")[0]!);
  const telling = parts.filter(
    (part) => part && !/^(pred(iction)?s?|results?|outputs?|samples|evals?|test)$/i.test(part),
  );
  const numbered = Array.from({ length: evaluations.size + 1 }, (_, at) => `${parts[0] || "model"}-${at + 2}`);
  return [...telling, ...numbered].find((name) => !evaluations.has(name))!;
}

/** The config's text with one more evaluation. `entry` is the lines of its key and settings. */
export async function withEvaluation({ text, isFlat }: ConfigFile, entry: string[]): Promise<string> {
  const block = `${["evaluations:", ...indent(entry)].join("\n")}\n`;
  if (text === undefined) return `# yaml-language-server: $schema=${SCHEMA}\n${block}`;
  return editConfig(text, ({ document, parse, yaml }) => {
    const added = parse(block) as YAMLMap;
    const entries = added.get("evaluations") as YAMLMap;
    if (!yaml.isMap(document.contents)) document.contents = new yaml.YAMLMap();
    const top = document.contents as YAMLMap;
    top.flow = false;
    const existing = top.get("evaluations");
    if (yaml.isMap(existing) && existing.items.length > 0) {
      (entries.items[0]!.key as Node).spaceBefore = true;
      existing.flow = false;
      existing.items.push(...entries.items);
      return;
    }
    top.delete("evaluations");
    const settings = top.items.filter((pair) => !NOT_SETTINGS.includes(String(pair.key)));
    const rest = top.items.filter((pair) => !settings.includes(pair));
    if (isFlat) {
      // A comment on the file's first line, such as the schema's, is about the whole file.
      const firstKey = top.items[0]!.key as Node;
      (added.items[0]!.key as Node).commentBefore = firstKey.commentBefore;
      firstKey.commentBefore = undefined;
      (entries.items[0]!.key as Node).spaceBefore = true;
      entries.items.unshift(new yaml.Pair(parse("default"), Object.assign(new yaml.YAMLMap(), { items: settings })));
    }
    top.items = [...(isFlat ? [] : settings), ...added.items, ...rest];
  });
}
