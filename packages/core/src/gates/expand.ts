import { InputError } from "../error.js";
import type { Target } from "../measure/gauge.js";
import { type Scope, slicesIn, trueClasses } from "../measure/scope.js";
import { findLabel } from "../rows/labels.js";
import { quote, quoteList, suggestion } from "../wording.js";
import type { ResolvedRule } from "./resolve.js";
import { parseSlice } from "./rules.js";

/** A metric on some rows, perhaps for one class. */
export interface Spot {
  scope: Scope;
  target: Target;
  class?: string;
  /** `column=value`. */
  slice?: string;
}

/** `recall`, or `recall[class=spam,language=de]`. */
export function nameSpot({ target, class: label, slice }: Spot): string {
  const parts = [];
  if (label !== undefined) parts.push(`class=${label}`);
  if (slice !== undefined) parts.push(slice.replace(/^class=/, "slice:$&"));
  return parts.length > 0 ? `${target.gauge.id}[${parts.join(",")}]` : target.gauge.id;
}

function findNamed(what: string, wanted: string, choices: string[], offered = choices): string {
  const found = choices.includes(wanted) ? wanted : findLabel(wanted, choices);
  if (found !== undefined) return found;
  const hint = suggestion(wanted, offered) || ` They hold ${quoteList(offered)}.`;
  throw new InputError(
    `A gate names the ${what} ${quote(wanted)}, which the predictions do not hold.${hint} Change or remove the gate.`,
  );
}

function findSlices(slice: string | undefined, scope: Scope, whole: Scope): Pick<Spot, "scope" | "slice">[] {
  if (slice === undefined) return [{ scope }];
  const { column, value } = parseSlice(slice);
  const slices = slicesIn(scope, column);
  const values =
    value === undefined ? [...slices.keys()] : [findNamed("slice", value, [...slicesIn(whole, column).keys()])];
  return values
    .filter((each) => slices.has(each))
    .map((each) => ({ scope: slices.get(each)!, slice: `${column}=${each}` }));
}

/** The spots that a rule covers in `scope`. The names in it are checked against `whole`, which is all the rows. */
export function expandRule(
  { gauge, class: wanted, slice }: Pick<ResolvedRule, "gauge" | "class" | "slice">,
  scope: Scope,
  whole: Scope,
): Spot[] {
  const slices = findSlices(slice, scope, whole);
  if (wanted === undefined) return slices.map((each) => ({ scope: each.scope, slice: each.slice, target: { gauge } }));
  const { labels } = scope.task.classes!;
  // A predicted label outside the truth may be any text, so it is never offered.
  const listTrue = (): string[] => trueClasses(whole).map((label) => labels[label]!);
  const one = wanted === "*" ? null : [labels.indexOf(findNamed("class", String(wanted), labels, listTrue()))];
  return slices.flatMap(({ scope: own, slice: name }) =>
    (one ?? trueClasses(own)).map((label) => ({
      scope: own,
      slice: name,
      target: { gauge, label },
      class: labels[label]!,
    })),
  );
}
