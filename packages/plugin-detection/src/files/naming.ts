// From a class as the predictions write it to the truth's name for it.
import { findLabel, InputError, isInputError, quote, quoteList } from "@predgate/core";
import { isClassNumber, shiftClass } from "../cells/classes.js";
import type { ClassOffset } from "../options.js";
import type { BoxFile } from "./box-file.js";

export const trueName = ({ categories }: BoxFile, label: string): string => categories?.get(label) ?? label;

export function listTrueNames(truth: BoxFile): string[] {
  if (truth.categories) return [...truth.categories.values()];
  return [...new Set(truth.images.flatMap(({ boxes }) => boxes.map(({ label }) => label)))];
}

/** The function throws for a class that the truth cannot have meant. */
export function classNamer(predictions: BoxFile, truth: BoxFile, offset: ClassOffset): (label: string) => string {
  const names = listTrueNames(truth);
  const known = new Map<string, string>();

  function findName(written: string): string {
    const ownName = predictions.categories?.get(written);
    if (offset === 0 && ownName !== undefined && names.includes(ownName)) return ownName;
    const label = shiftClass(written, offset);
    const byName = isClassNumber(label) && truth.categories ? undefined : findLabel(label, names);
    const name = truth.categories?.get(label) ?? byName;
    if (name !== undefined) return name;
    if (truth.categories) {
      const shifted = label === written ? "" : `, which the offset makes ${quote(label)},`;
      const listed = quoteList([...(isClassNumber(label) ? truth.categories.keys() : names)], 5);
      const fix =
        "If the model numbers its classes in another way, set the option `class-offset`, such as to 1 or `coco80`.";
      throw new InputError(
        `the class ${quote(written)}${shifted} is not among the truth's \`categories\`: ${listed}. ${fix}`,
      );
    }
    if (names.length > 0 && names.every((each) => isClassNumber(each) !== isClassNumber(label))) {
      const found = `the class is ${quote(written)}, but the truth's are ${quoteList(names, 5)}`;
      throw new InputError(`${found}. Save names on both sides, or numbers on both.`);
    }
    return label;
  }

  return (written) => {
    if (!known.has(written)) known.set(written, findName(written));
    return known.get(written)!;
  };
}

/** The same for an offset that is only being tried, under which a class may have no name. */
export function tryNames(
  predictions: BoxFile,
  truth: BoxFile,
  offset: ClassOffset,
): (label: string) => string | undefined {
  const nameOf = classNamer(predictions, truth, offset);
  const refused = new Set<string>();
  return (label) => {
    try {
      return refused.has(label) ? undefined : nameOf(label);
    } catch (error) {
      if (!isInputError(error)) throw error;
      refused.add(label);
      return undefined;
    }
  };
}
