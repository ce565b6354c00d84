import { isDeepStrictEqual } from "node:util";
import { type Finding, quote, quoteList } from "@predgate/core";
import { namesCost } from "@predgate/core/internal";
import { isTracked } from "../git/index.js";
import { MERGED, withOverrides } from "../settings/overrides.js";
import { DESCRIBING, LOOSENING, only, taskOptions, without } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import { basePath } from "../versions/locate.js";
import { taskOfOptions } from "../versions/rules.js";
import type { Candidate } from "./candidate.js";
import { findRemovedPredictions } from "./removed-files.js";

type Key = keyof Settings;

/** The settings that replace the base commit's predictions with something that the PR supplies. */
const OWN_BASE: Key[] = ["baseline", "base-prediction-column", "base-score-column"];

/** The settings that leave rows or metrics out of a comparison. */
const NARROWING: Key[] = ["ignore-label", "split", "plugins"];

export interface Terms {
  /** Each side's own description of its files, with the rules in force, then the flags and inputs. */
  base: Settings;
  head: Settings;
  /** The settings that the PR changes, and that the next PR will be judged by. */
  pending: Key[];
  /** The PR's rules that apply at once, since the base has none. */
  adopted: Key[];
}

async function baseHasPredictions({ context, configs, source, run }: Candidate): Promise<boolean> {
  if (context.artifact || (await basePath(context, source.predictions.name)) !== null) return true;
  const like = { ...source, settings: without(source.settings, OWN_BASE) };
  const removed = await findRemovedPredictions(context, configs, like, run);
  // A PR may keep the old predictions as its `baseline`, and make new ones in CI.
  return removed.length > 0 && (await isTracked(context.repo, source.predictions.name));
}

/** Where the base has no settings the PR's stand in, less those that would let it set its own bar. */
async function standIn(candidate: Candidate, own: Settings): Promise<Settings> {
  const dropsOwnBase = OWN_BASE.some((key) => key in own) && (await baseHasPredictions(candidate));
  return without(own, [...LOOSENING, "threshold", "show", ...(dropsOwnBase ? OWN_BASE : [])]);
}

/** A cost with no direction cannot be judged, so the PR that gives it one is judged by that. */
function lendDirections(base: Settings, own: Settings): Settings {
  const measures = Object.entries(base.measures ?? {}).map(([id, measure]) => {
    const lacksDirection = measure.better === undefined && (namesCost(id) || namesCost(measure.column ?? id));
    return [id, lacksDirection ? { ...measure, better: own.measures?.[id]?.better } : measure];
  });
  return measures.length > 0 ? { ...base, measures: Object.fromEntries(measures) } : base;
}

/** A PR cannot loosen its own gate: the rules are the base's. Flags and inputs come on top, and hide what they replace. */
export async function settleTerms(candidate: Candidate): Promise<Terms> {
  const { match, context } = candidate;
  const { overrides } = context;
  const own = match.head ?? {};
  const base = match.base ?? (await standIn(candidate, own));
  const keys = (Object.keys({ ...base, ...own }) as Key[]).filter((key) => MERGED.includes(key) || !(key in overrides));
  // Once merged, the PR's way of reading its own file also applies to a `baseline` file, and can move that bar.
  const pinned = (overrides.baseline ?? own.baseline) !== undefined;
  const isRule = (key: Key): boolean => !DESCRIBING.includes(key);
  const binding = keys.filter((key) => isRule(key) || (pinned && key !== "predictions" && key !== "show"));
  // A PR's `quote: false` applies at once.
  const waits = (key: Key): boolean => key !== "quote" || own.quote !== false;
  const task = pinned ? null : await taskOfOptions({ ...base, ...own, ...overrides }, context);
  const ruleIn = (settings: Settings, key: Key): unknown =>
    key === "task-options" ? taskOptions("rules", settings, task) : settings[key];
  const pending = binding.filter((key) => waits(key) && !isDeepStrictEqual(ruleIn(base, key), ruleIn(own, key)));
  const rules = lendDirections(base, own);
  return {
    base: withOverrides(rules, overrides),
    head: withOverrides({ ...only(own, DESCRIBING), ...without(rules, DESCRIBING) }, overrides),
    pending,
    adopted: match.base ? [] : binding.filter((key) => isRule(key) && !pending.includes(key)),
  };
}

function showValue(value: unknown): string {
  if (value === undefined) return "not set";
  return quote(typeof value === "object" ? JSON.stringify(value) : String(value), 200);
}

function narrows(key: Key, own: Settings): boolean {
  if (key === "plugins") return Object.values(own.plugins ?? {}).includes(false);
  return NARROWING.includes(key);
}

/** Finding `rules-changed`, if there is anything to say. */
export function describeTerms({ match }: Candidate, { pending, adopted }: Terms, unchanged: boolean): Finding[] {
  const own = match.head ?? {};
  const sentences: string[] = [];
  if (pending.length > 0) {
    sentences.push(`Its change to ${quoteList(pending)} applies once merged: this check uses the base's.`);
  }
  if (adopted.length > 0) {
    sentences.push(
      `The base has no settings for this evaluation, so the PR's ${quoteList(adopted)} applied to both sides.`,
    );
  }
  if (sentences.length === 0) return [];
  const rows = [...pending, ...adopted].map((key) => [quote(key), showValue(match.base?.[key]), showValue(own[key])]);
  const narrowing = unchanged ? [] : adopted.filter((key) => narrows(key, own));
  return [
    {
      code: "rules-changed",
      severity: "warning",
      title: "The PR changes the rules",
      message: sentences.join(" "),
      ...(narrowing.length > 0 && { doubt: `the PR's own ${quoteList(narrowing)} chose what was compared` }),
      remedies: ["Have a reviewer agree to the new rules, since later PRs are held to them"],
      data: { pending, adopted },
      table: { columns: ["Setting", "Base", "PR"], rows },
    },
  ];
}
