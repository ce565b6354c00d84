import type { FileGlance, Glance, Recognition } from "@predgate/core";
import { PREDICTION_NAMES, TRUTH_NAMES } from "./task.js";

const isTag = (value: unknown): boolean => typeof value === "string" && /^(O|[BIESLU]-.+)$/.test(value);

/** A token a line, with its tags last or before a confidence, and an empty line after each sentence. */
function isConll({ lines }: FileGlance): boolean {
  const tokens = lines.map((line) => line.trim().split(/[ \t]+/)).filter(([token]) => token && token !== "-DOCSTART-");
  const tagged = tokens.filter((fields) => fields.slice(1).slice(-2).some(isTag));
  const hasEntity = tagged.some((fields) => fields.slice(1).some((field) => /^[BSU]-|^I-/.test(field)));
  return tagged.length > 0.9 * tokens.length && hasEntity;
}

function hasOffsets(item: unknown): boolean {
  if (Array.isArray(item)) return Number.isInteger(item[0]) && Number.isInteger(item[1]) && typeof item[2] === "string";
  return typeof item === "object" && item !== null && "start" in item;
}

function findKind({ predictions, truth = predictions }: Glance): string | undefined {
  if (isConll(predictions) && (truth !== predictions || !predictions.find([], "label"))) return "CoNLL tags";
  const cells = [...truth.cells(TRUTH_NAMES, "label"), ...predictions.cells(PREDICTION_NAMES, "prediction")];
  const items = cells.filter(Array.isArray).flat();
  if (cells.every(Array.isArray) && items.every(isTag) && items.some((tag) => tag !== "O")) return "lists of tags";
  return items.some(hasOffsets) ? "entities with offsets" : undefined;
}

export function recogniseSpans(glance: Glance): Recognition | undefined {
  const kind = findKind(glance);
  return kind === undefined ? undefined : { kind, settings: { task: "spans" } };
}
