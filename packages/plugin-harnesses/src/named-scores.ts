// promptfoo's `namedScores`: those of the assertions that have a `metric`, and any that a script returns.
import { allKeys, asText, fieldsOf, isNumber, type Row, recordsIn } from "./cells.js";
import { directionOf } from "./direction.js";
import { idOf, type Measure } from "./measures.js";

/** The assertions that name a metric, those within an `assert-set` too. */
function listNamed(holder: Row): Row[] {
  return recordsIn(holder.assert).flatMap((assertion) => [
    ...(assertion.metric ? [assertion] : []),
    ...listNamed(assertion),
  ]);
}

/**
 * Each result's scores by id. An assertion that gave none, since the provider erred, has failed. A score that only
 * the base has is blank, so that deleting its assertions is seen as the change of the test set that it is.
 */
export function listNamedScores(results: Row[], ofBase: string[] = []): Row[] {
  const ids = new Map<string, string>();
  // Names such as `Tone` and `tone` are two metrics.
  for (const name of allKeys(results.map(({ namedScores }) => namedScores)).sort()) {
    ids.set(name, [...ids.values()].includes(idOf(name)) ? `${idOf(name)}_${ids.size + 1}` : idOf(name));
  }
  return results.map(({ testCase, namedScores }) => {
    const asserted = listNamed(fieldsOf(testCase)).map(({ metric }) => asText(metric));
    const failed = asserted.filter((name) => !name.includes("{{")).map((name) => [name, 0]);
    const scores = [...failed, ...Object.entries(fieldsOf(namedScores))] as [string, unknown][];
    const own = scores.map(([name, score]) => [ids.get(name) ?? idOf(name), score]);
    return Object.fromEntries([...ofBase.map((id) => [id, null]), ...own]);
  });
}

/** An assertion that counts towards passing is better when higher. One of weight 0 may count faults. */
export function measureNamedScores(rows: Row[]): Measure[] {
  const assertions = rows.flatMap(({ testCase }) => listNamed(fieldsOf(testCase)));
  const passing = new Set(assertions.filter(({ weight }) => weight !== 0).map(({ metric }) => idOf(asText(metric))));
  const scores = rows.map(({ namedScores }) => fieldsOf(namedScores));
  return allKeys(scores)
    .filter((id) => scores.some((score) => isNumber(score[id])))
    .map((id) => ({
      id,
      column: `namedScores.${id}`,
      better: passing.has(id) ? "higher" : directionOf(id),
      missing: "skip",
    }));
}
