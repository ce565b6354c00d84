import { InputError } from "../error.js";
import { quote } from "../wording.js";

export function lengthOf(name: string, values: ArrayLike<unknown> | undefined): number {
  if (typeof values === "object" && Number.isInteger(values?.length)) return values.length;
  throw new InputError(`\`${name}\` is not an array. Pass one with a value for each row.`);
}

export function checkLength(name: string, values: ArrayLike<unknown>, length: number): void {
  if (lengthOf(name, values) !== length) {
    throw new InputError(
      `\`${name}\` has ${values.length} values, but \`truth\` has ${length}. Pass one for each row.`,
    );
  }
}

/** Copies numbers into a column. Nothing is coerced, and NaN is an error that names its index. */
export function numberColumn(name: string, values: ArrayLike<unknown>, length: number): Float64Array {
  checkLength(name, values, length);
  return Float64Array.from(values, (value, row) => {
    if (typeof value === "number" && Number.isFinite(value)) return value;
    throw new InputError(`\`${name}\` has ${quote(String(value))} at index ${row}, which is not a finite number.`);
  });
}

export function weightColumn(weights: ArrayLike<number> | undefined, length: number): Float64Array | undefined {
  const column = weights && numberColumn("weights", weights, length);
  const negative = column?.findIndex((weight) => weight < 0) ?? -1;
  if (negative >= 0) throw new InputError(`\`weights\` has a negative value at index ${negative}.`);
  return column;
}

export function checkProbabilities(columns: Float64Array[]): void {
  const advice = "If these are logits, pass `logits: true`.";
  for (let row = 0; row < columns[0]!.length; row++) {
    let sum = 0;
    for (const column of columns) {
      const value = column[row]!;
      if (value < 0 || value > 1)
        throw new InputError(`\`scores\` has ${value} at index ${row}, outside 0 to 1. ${advice}`);
      sum += value;
    }
    // Each of k probabilities may have been rounded to two decimals.
    if (columns.length > 1 && Math.abs(sum - 1) > Math.min(0.05, 0.005 * columns.length) + 1e-9) {
      throw new InputError(`The \`scores\` at index ${row} sum to ${Number(sum.toPrecision(6))}, not to 1. ${advice}`);
    }
  }
}
