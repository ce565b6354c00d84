import { InputError, type PluginOptions, quote } from "@predgate/core";
import { checkKind } from "./curves/curve.js";
import type { TableOptions } from "./curves/from-table.js";
import { checkAmount, type DiagnosisOptions, quoteValue, RULE_NAMES, unknownOption } from "./cut-offs.js";

/** How to read and judge. A curve's own options go over the plugin's. */
interface CurveOptions {
  table: TableOptions;
  rules: DiagnosisOptions;
}

export interface CurveFile extends CurveOptions {
  file: string;
}

const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const RULES = new Map(RULE_NAMES.map((name) => [kebab(name), name]));
const COLUMNS = new Map(["x", "trainColumn", "validationColumn"].map((name) => [kebab(name), name]));

function checkText(name: string, value: unknown, what: string): string {
  if (typeof value === "string" && value !== "") return value;
  const given = value === undefined ? "missing" : quoteValue(value);
  throw new InputError(`${quote(name)} is ${given}. It must be ${what}.`);
}

function checkBetter(value: unknown): TableOptions["better"] {
  if (value === "lower" || value === "higher") return value;
  throw new InputError(`\`better\` is ${quoteValue(value)}. It must be \`lower\` or \`higher\`.`);
}

/** `own` is the one further key that the caller reads itself. */
function parseReading(options: PluginOptions, own: string, defaults?: CurveOptions): CurveOptions {
  const table = { ...defaults?.table };
  const rules = { ...defaults?.rules };
  for (const [key, value] of Object.entries(options)) {
    if (key === own || value === undefined) continue;
    if (RULES.has(key)) Object.assign(rules, { [RULES.get(key)!]: checkAmount(key, value) });
    else if (COLUMNS.has(key)) Object.assign(table, { [COLUMNS.get(key)!]: checkText(key, value, "a column's name") });
    else if (key === "kind") table.kind = checkKind(value);
    else if (key === "better") table.better = checkBetter(value);
    else throw unknownOption(key, [own, ...COLUMNS.keys(), "kind", "better", ...RULES.keys()]);
  }
  return { table, rules };
}

export function parseOptions(options: PluginOptions): { rules: DiagnosisOptions; curves: CurveFile[] } {
  const shared = parseReading(options, "curves");
  const curves = [options.curves ?? []].flat().map((entry): CurveFile => {
    if (typeof entry !== "object" || entry === null) {
      return { file: checkText("curves", entry, "a list of paths"), ...shared };
    }
    const own = entry as PluginOptions;
    const reading = parseReading(own, "file", shared);
    return { file: checkText("file", own.file, "the path of a curve"), ...reading };
  });
  return { rules: shared.rules, curves };
}
