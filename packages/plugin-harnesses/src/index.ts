import type { Glance, Plugin, Recognition } from "@predgate/core";
import { recogniseDeepEval, tabulateDeepEval } from "./deepeval.js";
import { recogniseInspect, tabulateInspect } from "./inspect.js";
import { recogniseLmEval, tabulateLmEval } from "./lm-eval.js";
import { recognisePromptfoo, tabulatePromptfoo } from "./promptfoo.js";
import { recogniseRagas } from "./ragas.js";
import type { Tabulate } from "./table.js";

export { directionOf } from "./direction.js";
export { recogniseScores, scoresBeside } from "./scores.js";

/** By the value of the setting `harness`. Ragas writes a plain table, and needs none. */
export const HARNESSES = {
  "lm-eval": tabulateLmEval,
  promptfoo: tabulatePromptfoo,
  inspect: tabulateInspect,
  deepeval: tabulateDeepEval,
} satisfies Record<string, Tabulate>;

async function recognise(glance: Glance): Promise<Recognition | undefined> {
  const ownReading = ["measures", "records", "label-column", "prediction-column", "score-column"];
  if (ownReading.some((name) => glance.settings[name] !== undefined)) return undefined;
  for (const attempt of [recogniseLmEval, recognisePromptfoo, recogniseInspect, recogniseDeepEval, recogniseRagas]) {
    const found = await attempt(glance);
    if (found) return found;
  }
  return undefined;
}

const plugin: Plugin = { name: "@predgate/plugin-harnesses", recognise };
export default plugin;
