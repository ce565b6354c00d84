// promptfoo's results: a row for each test, prompt and provider.
// None of its own ids pairs two runs: `id` is new each time, `promptId` follows the text, and the others are positions.
import type { Glance, Recognition } from "@predgate/core";
import { allKeys, allPresent, asText, fieldsOf, isRecord, isScore, type Row } from "./cells.js";
import { type Measure, recogniseMeasures } from "./measures.js";
import { listNamedScores, measureNamedScores } from "./named-scores.js";
import {
  abridge,
  describeFailures,
  type HarnessOptions,
  type Names,
  notWrittenBy,
  numberNamesakes,
  type ReadRows,
  type Table,
} from "./table.js";
import { matchNames, shorten } from "./variants.js";

const PROVIDER_ERROR = 2;

const MEASURES: Measure[] = [
  { id: "pass_rate", column: "success", better: "higher" },
  { id: "score", column: "score", better: "higher" },
  { id: "latency", column: "latencyMs", better: "lower", missing: 0 },
  { id: "cost", column: "cost", better: "lower", missing: 0 },
];

const OWN_KEYS = [
  ...["id", "testIdx", "testCase", "vars", "description", "metadata", "prompt", "promptId", "promptIdx", "provider"],
  ...["response", "output", "reason", "error", "failureReason", "gradingResult", "namedScores", "tokenUsage"],
  ...["cost", "latencyMs", "traceId", "evaluationId"],
];

/** `vars` also holds what promptfoo adds as it runs, such as a session's id. */
function readVariables({ vars, testCase }: Row): Row {
  const declared = fieldsOf(testCase).vars;
  if (!isRecord(declared)) return fieldsOf(vars);
  return Object.fromEntries(Object.keys(declared).map((name) => [name, fieldsOf(vars)[name] ?? declared[name]]));
}

/** The variables that every test gives one value. */
function findConstants(results: Row[]): Row {
  const [first = {}, ...others] = results.map(readVariables);
  const constants = Object.entries(first).filter(([name, value]) =>
    others.every((row) => asText(row[name]) === asText(value)),
  );
  return constants.length < Object.keys(first).length ? Object.fromEntries(constants) : {};
}

/**
 * The variables that set the system up, and so are no part of a test: those of `defaultTest`. JSON Lines do not hold
 * the config, and there they are the ones that never vary.
 */
function findShared(results: Row[], config: Row | undefined, base?: Names): Row {
  const constants = findConstants(results);
  if (!config || typeof config.defaultTest === "string") {
    // The base settles which those are, so that a test which the PR adds renames no other.
    const ofBase = (base?.shared ?? []).map((name, at) => [name, base!.sharedValues![at]]);
    return Object.fromEntries([...ofBase, ...Object.entries(constants).filter(([name]) => !base?.own?.includes(name))]);
  }
  const defaults = Object.entries(fieldsOf(fieldsOf(config.defaultTest).vars));
  return Object.fromEntries(defaults.map(([name, value]) => [name, constants[name] ?? value]));
}

/** promptfoo makes a `file://` path absolute, which would tie a test to one machine. */
function withoutFolders(text: string, { basePath }: Row = {}): string {
  const relative = typeof basePath === "string" && basePath ? text.replaceAll(`file://${basePath}/`, "file://") : text;
  return relative.replace(/file:\/\/(?:\/|[A-Z]:)[^"\n]*[\\/]/g, "file://");
}

/** All that decides whether an output passes: the assertions, their variables and grader, the threshold, and what the test does to the output. */
function describeChecks(result: Row): string {
  const { assert = [], threshold, assertScoringFunction, providerOutput, options } = fieldsOf(result.testCase);
  const { provider, rubricPrompt, transform, postprocess } = fieldsOf(options);
  const grader = isRecord(provider) ? provider.id : provider;
  const assertions = [assert].flat().map(asText).sort();
  const words = new Set(
    assertions.flatMap((text) => text.match(/\{\{.*?\}\}/g) ?? []).flatMap((use) => use.split(/\W+/)),
  );
  const used = Object.entries(readVariables(result)).filter(([name]) => words.has(name));
  const grading = { threshold, assertScoringFunction, grader, rubricPrompt };
  const output = { providerOutput, transform: transform || postprocess };
  return asText({ assertions, ...grading, ...output, used: Object.fromEntries(used) });
}

/** Names a test by its own variables. Tests that share them, and assert different things, are numbered. */
function testNamer(shared: Row, config: Row | undefined): (result: Row, checks: string) => string {
  const number = numberNamesakes();
  return (result, checks) => {
    const own = Object.entries(readVariables(result))
      .filter(([name, value]) => !(name in shared) || asText(shared[name]) !== asText(value))
      .map(([name, value]) => `${name}=${asText(value)}`)
      .sort();
    const name = own.map((pair) => abridge(withoutFolders(pair, config))).join(", ");
    return number(name || asText(fieldsOf(result.testCase).description) || "test", asText([own, checks]));
  };
}

/** A prompt with no label of its own is called by its text, after its file if it has one. */
const withoutText = (prompt: string): string => /^[\w./-]+(?=$|: )/.exec(prompt)?.[0] ?? "prompt";

/** The prompt and provider of each `promptIdx`. Providers that differ only in their config are numbered. */
function listVariants(results: Row[], config: Row | undefined): Map<unknown, { prompt: string; provider: string }> {
  const examples = [...new Map(results.map((result) => [Number(result.promptIdx), result]))].sort(([a], [b]) => a - b);
  const uses = new Map<string, number>();
  const variants = examples.map(([index, { prompt, provider }]) => {
    const promptName = withoutFolders(asText(fieldsOf(prompt).label) || "prompt", config);
    const providerName = withoutFolders(
      asText(fieldsOf(provider).label || fieldsOf(provider).id) || "provider",
      config,
    );
    const pair = asText([promptName, providerName]);
    const use = (uses.get(pair) ?? 0) + 1;
    uses.set(pair, use);
    return [index, { prompt: promptName, provider: use > 1 ? `${providerName} #${use}` : providerName }] as const;
  });
  return new Map(variants);
}

function nameVariants(
  results: Row[],
  config: Row | undefined,
  { base, isPrivate }: HarnessOptions,
): Omit<Table, "rows"> & { byIndex: Map<unknown, string> } {
  const variants = listVariants(results, config);
  const listNames = (kind: "prompt" | "provider"): string[] => [
    ...new Set([...variants.values()].map((one) => one[kind])),
  ];
  const names = { prompt: listNames("prompt"), provider: listNames("provider") };
  const prompts = matchNames("prompt", names.prompt, base?.prompt);
  const providers = matchNames("provider", names.provider, base?.provider);
  const title = (prompt: string): string => shorten(isPrivate ? withoutText(prompt) : prompt);
  // The base's names are numbered first, so that two long names which start alike keep their numbers in the PR.
  const [numberPrompt, numberProvider] = [numberNamesakes(), numberNamesakes()];
  for (const name of base?.prompt ?? []) numberPrompt(title(name), name);
  for (const name of base?.provider ?? []) numberProvider(shorten(name), name);
  const byIndex = new Map<unknown, string>();
  for (const [index, variant] of variants) {
    const [prompt, provider] = [prompts.names.get(variant.prompt)!, providers.names.get(variant.provider)!];
    byIndex.set(index, `${numberProvider(shorten(provider), provider)}: ${numberPrompt(title(prompt), prompt)}`);
  }
  return { byIndex, names, findings: [...prompts.findings, ...providers.findings] };
}

async function readResults(read: ReadRows): Promise<Row[]> {
  const inDocument = await read("results.results");
  const results = inDocument.length > 0 ? inDocument : await read();
  const isResult = (row: Row): boolean => row.promptIdx !== undefined && row.success !== undefined;
  return results.every(isResult) ? results.sort((a, b) => Number(a.testIdx) - Number(b.testIdx)) : [];
}

export async function tabulatePromptfoo(read: ReadRows, reading: HarnessOptions = {}): Promise<Table> {
  const results = await readResults(read);
  if (results.length === 0) throw notWrittenBy("promptfoo", "rows with a `promptIdx` and a `success`");
  const [config] = await read("config");
  const shared = findShared(results, config, reading.base);
  const nameTest = testNamer(shared, config);
  const { byIndex, names, findings } = nameVariants(results, config, reading);
  const namedScores = listNamedScores(results, reading.base?.scores);
  const rows = results.map((result, row) => {
    const checks = describeChecks(result);
    return {
      ...result,
      namedScores: namedScores[row],
      test: nameTest(result, checks),
      variant: byIndex.get(Number(result.promptIdx)),
      assertions: withoutFolders(checks, config),
      output: asText(fieldsOf(result.response).output),
      reason: asText(result.error ?? fieldsOf(result.gradingResult).reason),
    };
  });
  const failures = rows.flatMap(({ test, reason }, row) =>
    results[row]!.failureReason === PROVIDER_ERROR ? { id: test, error: reason } : [],
  );
  const errors = describeFailures(failures, "got an error from the provider, not an answer", "Each counts as failed.");
  const variables = {
    shared: Object.keys(shared),
    sharedValues: Object.values(shared).map(asText),
    own: allKeys(results.map(readVariables)).filter((name) => !(name in shared)),
  };
  return { rows, names: { ...names, ...variables, scores: allKeys(namedScores) }, findings: [...errors, ...findings] };
}

export async function recognisePromptfoo({ predictions }: Glance): Promise<Recognition | undefined> {
  const { columns, opening, readRows } = predictions;
  if (!columns.includes("promptIdx") && !/"results"\s*:\s*\{/.test(opening)) return undefined;
  if ((await readResults(readRows)).length === 0) return undefined;
  const { rows } = await tabulatePromptfoo(readRows);
  const hasSeveral = new Set(rows.map(({ variant }) => variant)).size > 1;
  const own = MEASURES.filter(({ column }) =>
    allPresent(
      rows.map((row) => row[column]),
      isScore,
    ),
  );
  return recogniseMeasures({
    kind: "the results of promptfoo",
    rows,
    id: ["test", "variant"],
    measures: [...own, ...measureNamedScores(rows)],
    each: "variant",
    settings: { harness: "promptfoo", ...(hasSeveral && { slice: "variant" }) },
    inputs: ["assertions"],
    ignored: OWN_KEYS,
    choices: [],
  });
}
