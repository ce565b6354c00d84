import { canonicalLabel, quoteList } from "@predgate/core";
import { knownPair } from "@predgate/core/internal";
import { looseName } from "../formats/words.js";
import { errorAt } from "../place.js";
import type { LabelSets } from "./labels.js";
import { type Plan, spareColumns } from "./plan.js";
import { detectedRole } from "./roles.js";

export interface ClassColumn {
  index: number;
  label: string;
}

/** The columns that score classes under one prefix. */
export interface ClassColumns {
  /** The names are the classes' own, so they may be features that happen to be called so. */
  bare: boolean;
  members: ClassColumn[];
  /** Columns of the same pattern whose class is in no row. */
  others: ClassColumn[];
  /** The true classes that have no column. */
  lacking: string[];
}

const PREFIXES = [
  "prediction[\\s_.-]*score",
  "prediction",
  "probability",
  "proba",
  "prob",
  "score",
  "pred",
  "p",
  "",
].map((prefix) => ({ prefix, pattern: new RegExp(`^${prefix && "[\\s_.]*"}${prefix}(.+)$`, "i") }));

/** Finds the class that some text names: exactly, else loosely where just one fits. `-1` and `1` are loosely equal. */
function classFinder({ labels, trueLabels }: LabelSets): (text: string) => string | undefined {
  const all = new Set([...labels, ...(knownPair(trueLabels, labels) ?? [])]);
  const loose = new Map<string, string | undefined>();
  for (const label of all) loose.set(looseName(label), loose.has(looseName(label)) ? undefined : label);
  if (all.size === 2 && all.has("0") && all.has("1")) loose.set("true", "1").set("false", "0");
  return (text) => {
    const spellings = [text, text.replace(/^[\s_.-]/, "")].map(canonicalLabel);
    const exact = spellings.find((spelling) => all.has(spelling));
    return exact ?? (/^-?[\d.]+$/.test(spellings[1]!) ? undefined : loose.get(looseName(text)));
  };
}

/** pandas calls a column without a name `0`. That names a class only beside other numbered columns. */
function isDefaultName(name: string, columns: string[]): boolean {
  return name === "0" && !columns.some((other) => other !== name && /^-?\d+$/.test(other));
}

/** The class that a column's name gives, such as `yes` for `.pred_yes`. */
export function classNamedBy(name: string, { source }: Plan, classes: LabelSets): string | undefined {
  // `proba` does not score the class a.
  if (detectedRole(name) || isDefaultName(name, source.columns)) return undefined;
  const find = classFinder(classes);
  return PREFIXES.map(({ pattern }) => pattern.exec(name)?.[1])
    .map((rest) => (rest === undefined ? undefined : find(rest)))
    .findLast((label) => label !== undefined);
}

/** The class of a column such as `prob_owl` or `p7`, where no row is or is predicted to be that class. */
function unseenClass(prefix: string, rest: string, numeric: boolean): string | undefined {
  const label = canonicalLabel(rest.replace(/^[\s_.]/, ""));
  if (numeric) return /^-?\d+$/.test(label) ? label : undefined;
  return prefix.length > 1 && /^[\s_.]/.test(rest) ? label : undefined;
}

/** The set of columns that best scores the classes. */
export function findClassColumns(plan: Plan, classes: LabelSets): ClassColumns | undefined {
  const { columns, name: file } = plan.source;
  const find = classFinder(classes);
  const numeric = classes.trueLabels.every((label) => /^-?\d+$/.test(label));
  const spare = spareColumns(plan).filter((index) => !detectedRole(columns[index]!));
  const sets = PREFIXES.map(({ prefix, pattern }) => {
    const members: ClassColumn[] = [];
    const others: ClassColumn[] = [];
    for (const index of spare) {
      const rest = pattern.exec(columns[index]!)?.[1];
      if (rest === undefined) continue;
      const label = find(rest);
      const unseen = prefix === "" && !numeric ? canonicalLabel(rest) : unseenClass(prefix, rest, numeric);
      if (label !== undefined) members.push({ index, label });
      else if (unseen !== undefined) others.push({ index, label: unseen });
    }
    const scored = new Set(members.map(({ label }) => label));
    return { bare: prefix === "", members, others, lacking: classes.trueLabels.filter((label) => !scored.has(label)) };
  }).filter(({ members }) => members.some(({ index }) => !isDefaultName(columns[index]!, columns)));
  const fewest = Math.min(...sets.map(({ lacking }) => lacking.length));
  const best = sets.filter(({ lacking }) => lacking.length === fewest);
  const rivals = best.length > 1 ? best.filter(({ bare }) => !bare) : best;
  const members = rivals.flatMap((set) => set.members);
  if (rivals.length > 1 || new Set(members.map(({ label }) => label)).size < members.length) {
    const names = quoteList(members.map(({ index }) => columns[index]!));
    throw errorAt({ file }, `${names} score the same classes twice. Keep one set, or name one with \`score-column\`.`);
  }
  return rivals[0];
}
