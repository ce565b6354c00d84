import { printable, shorten, value } from "@predgate/report/internal";
import { makeBadge } from "badge-maker";
import type { EvaluationHistory, History } from "../types.js";
import { chainedCell, latestValue, type Trend, trendOf } from "./wording.js";

const COLOURS: Record<Trend, string> = {
  better: "#1a7f37",
  worse: "#cf222e",
  level: "#0969da",
  noise: "#0969da",
  unknown: "#6e7781",
};

function drawBadge(evaluation: EvaluationHistory): string {
  const { name, metric, metrics, steps } = evaluation;
  const label = shorten(printable(`${name === "default" ? "" : name} ${metrics[metric]!.title}`), 60);
  if (steps.at(-1)!.error !== null) return makeBadge({ label, message: "cannot be read", color: COLOURS.unknown });
  const trend = trendOf(evaluation);
  const move = trend === "better" || trend === "worse" ? ` (${chainedCell(evaluation).text})` : "";
  return makeBadge({ label, message: value(latestValue(evaluation)) + move, color: COLOURS[trend] });
}

/** By file name. Names that a disk could not tell apart are numbered. */
export function drawBadges({ evaluations }: History): Record<string, string> {
  const taken = new Set<string>();
  const badges = evaluations.map((evaluation) => {
    const stem = evaluation.name.replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 60);
    let name = stem;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem}-${copy}`;
    taken.add(name.toLowerCase());
    return [`${name}.svg`, drawBadge(evaluation)];
  });
  return Object.fromEntries(badges);
}
