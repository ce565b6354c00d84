// Writes the tolerances as a config, with comments that say what they let through.
import { formatNumber, plural, quote, quoteList } from "@predgate/core";
import { without } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import { comment, flowYaml, indent, settingLines } from "../settings/write.js";
import type { TolerantRule } from "./gates.js";
import type { Spread } from "./spread.js";

const ENOUGH_SEEDS = 10;

export interface Tolerances {
  /** The evaluation's name, where the config has several. */
  name?: string;
  settings: Settings;
  rules: TolerantRule[];
  seeds: number;
  /** Seeds whose predictions repeat another's. */
  copies: string[];
}

function describe(spreads: Spread[]): string {
  const { gate, mean, deviation, tolerance } = spreads.reduce((a, b) => (b.tolerance > a.tolerance ? b : a));
  const name = quote(gate.name);
  if (deviation === 0) return `${name} is ${formatNumber(mean)} with every seed, so any drop fails.`;
  const spread = `${name} is ${formatNumber(mean)} ± ${formatNumber(deviation)}`;
  const others = spreads.length > 1 ? ` It also covers ${plural(spreads.length - 1, "other gate")}.` : "";
  return `${spread}. It may get worse by up to ${tolerance}.${others}`;
}

function introduction({ seeds, copies }: Tolerances): string[] {
  const sentences = [
    `Tolerances from ${seeds} retrainings, each wide enough that a change of seed alone rarely fails it.`,
    "A real drop the size of a tolerance passes about half the time.",
  ];
  if (seeds < ENOUGH_SEEDS) sentences.push(`With ${ENOUGH_SEEDS} seeds they would be tighter.`);
  if (copies.length > 0)
    sentences.push(`Warning: the first seed's predictions are repeated in ${quoteList(copies)}. Did the seed change?`);
  return sentences;
}

const allowsNoise = ({ noise = "none", "run-column": runs }: Settings): boolean => Boolean(runs) || noise !== "none";

/** What `--write` says, where `saved` are the settings that the config now has. */
export function describeWritten(tolerances: Tolerances, config: string, saved: Settings): string {
  const lines = [
    ...introduction(tolerances),
    ...tolerances.rules.flatMap(({ spreads }) => (spreads.length > 0 ? `- ${describe(spreads)}` : [])),
    `Wrote the gates to ${quote(config)}. They apply once that is merged.`,
  ];
  if (allowsNoise(saved)) lines.push("They are for one run in each PR, so remove `noise` and `run-column` from it.");
  if (saved.reference === undefined)
    lines.push("Tolerated drops can add up. To stop that, tag a good model and add `--reference TAG`.");
  return `${lines.join("\n")}\n`;
}

const SUGGEST_REFERENCE = [
  ...comment("Tolerated drops add up over several PRs. To stop that, tag a good model and compare with it too:"),
  "# reference: v1.0",
];

export async function printTolerances(tolerances: Tolerances): Promise<string> {
  const { name, settings, rules } = tolerances;
  const gates: string[] = [];
  for (const { rule, spreads } of rules)
    gates.push(...(spreads.length > 0 ? comment(describe(spreads)) : []), `- ${await flowYaml(rule)}`);
  const lines = [
    ...(await settingLines(without(settings, ["gates", "noise", "run-column"]))),
    "gates:",
    ...indent(gates),
    ...(settings.reference === undefined ? SUGGEST_REFERENCE : []),
  ];
  const body = name === undefined ? lines : ["evaluations:", `  ${await flowYaml(name)}:`, ...indent(indent(lines))];
  const leftOut = allowsNoise(settings)
    ? ["They are for one run in each PR, so `noise` and `run-column` are left out."]
    : [];
  return `${[...[...introduction(tolerances), ...leftOut].flatMap(comment), ...body].join("\n")}\n`;
}
