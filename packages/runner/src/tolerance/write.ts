// Puts the tolerances into a config, and leaves its comments and other evaluations as they are.
import { writeFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { InputError, messageOf, quote } from "@predgate/core";
import type { YAMLSeq } from "yaml";
import { type Config, parseConfig, readYamlText } from "../settings/config.js";
import { type ConfigEditor, editConfig } from "../settings/edit.js";
import { DESCRIBING, without } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import { oneEvaluation } from "../settings/select.js";
import { flowYaml } from "../settings/write.js";
import type { TolerantRule } from "./gates.js";
import type { Tolerances } from "./print.js";

async function putGates(
  { document, parse, yaml }: ConfigEditor,
  place: string[],
  rules: TolerantRule[],
): Promise<void> {
  const found = document.getIn([...place, "gates"], true);
  // Gates that come from the top level or an alias are shared, so the evaluation gets a list of its own.
  const gates: YAMLSeq = yaml.isSeq(found) ? found : new yaml.YAMLSeq();
  for (const { rule, spreads, at } of rules) {
    const written = gates === found && at !== undefined && gates.items[at];
    if (written && spreads.length === 0) continue;
    if (yaml.isMap(written)) written.set("tolerance", parse(String(rule.tolerance)));
    else gates.items[written ? at : gates.items.length] = parse(await flowYaml(rule));
  }
  document.setIn([...place, "gates"], gates);
}

/** Gives the evaluation's settings as they are then saved. */
export async function writeTolerances(
  { name, settings, rules }: Tolerances,
  path: string,
  file: string,
): Promise<Settings> {
  const text = await readYamlText(path, file);
  const before = await parseConfig(text, file);
  const [key, own] = oneEvaluation(before, name);
  const place = before.evaluations.size > 0 ? ["evaluations", key] : [];
  // A flag such as `--positive` says what the tolerances were measured on, so it is saved with them.
  const flags = Object.entries(without(settings, [...DESCRIBING, "gates", "noise"])).filter(
    ([setting, value]) => !isDeepStrictEqual(value, own[setting as keyof Settings]),
  );
  const others = ({ evaluations }: Config) => [...evaluations].filter(([other]) => other !== key);
  try {
    const edited = await editConfig(text, async (editor) => {
      for (const [setting, value] of flags)
        editor.document.setIn([...place, setting], editor.parse(await flowYaml(value)));
      await putGates(editor, place, rules);
    });
    const after = await parseConfig(edited, file);
    if (!isDeepStrictEqual(others(before), others(after))) throw new Error("other evaluations share its gates");
    await writeFile(path, edited);
    return oneEvaluation(after, name)[1];
  } catch (error) {
    const advice = "Run this without `--write`, and copy the gates over.";
    throw new InputError(`${quote(file)} could not be edited: ${quote(messageOf(error))}. ${advice}`, { file });
  }
}
