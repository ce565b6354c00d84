import type { Glance, Recognition } from "@predgate/core";
import { allPresent, isNumber } from "./cells.js";
import type { Better } from "./direction.js";
import { allowBlanks, measureOf, recogniseMeasures } from "./measures.js";

/** The fields of a sample. Before version 0.2 they were `question`, `answer`, `contexts` and `ground_truth`. */
const INPUTS = [
  ...["reference", "reference_contexts", "reference_context_ids", "reference_tool_calls", "reference_topics"],
  ...["rubric", "rubrics", "ground_truth", "ground_truths"],
];
const OUTPUTS = ["response", "multi_responses", "retrieved_contexts", "retrieved_context_ids", "answer", "contexts"];
const BOOKKEEPING = /^(|Unnamed: \d+|(.*_)?ids?|index)$/;

/** The metrics of Ragas whose names do not tell. Rubrics are the user's own, and so may point either way. */
const LOWER = /^(noise_sensitivity|harmfulness$|maliciousness$)/;
const HIGHER = new Set([
  ...["answer_similarity", "semantic_similarity", "non_llm_string_similarity", "context_utilization", "summary_score"],
  ...["string_present", "conciseness", "data_compare_score", "llm_sql_equivalence_with_reference"],
]);

/** Ragas adds a metric's mode to its name, as in `data_compare_score(mode=rows)`. */
function findDirection(name: string): Better | undefined {
  if (LOWER.test(name)) return "lower";
  return HIGHER.has(name.replace(/\(mode=.*/, "")) ? "higher" : undefined;
}

export async function recogniseRagas({ predictions }: Glance): Promise<Recognition | undefined> {
  const { columns } = predictions;
  const id = columns.includes("contexts") && columns.includes("question") ? "question" : "user_input";
  const isRagas = ["response", "retrieved_contexts", "reference", "contexts"].some((name) => columns.includes(name));
  if (!columns.includes(id) || !isRagas) return undefined;
  const rows = await predictions.readRows();
  const others = columns.filter((name) => ![id, ...INPUTS, ...OUTPUTS].includes(name) && !BOOKKEEPING.test(name));
  const scored = others.filter((name) =>
    allPresent(
      rows.map((row) => row[name]),
      isNumber,
    ),
  );
  if (scored.length === 0) return undefined;
  return recogniseMeasures({
    kind: "the scores of Ragas",
    rows,
    id: [id],
    // Ragas leaves a blank where its judge failed, which any later run may do.
    measures: scored.map((name) => measureOf(name, { better: findDirection(name), missing: "skip" })),
    settings: allowBlanks(rows),
    inputs: INPUTS,
    ignored: OUTPUTS.filter((name) => columns.includes(name)),
  });
}
