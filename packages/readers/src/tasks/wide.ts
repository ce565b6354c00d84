// A role that a file gives as a column of numbers for each label.
import { type Column, quote, type TaskRole } from "@predgate/core";
import type { FileColumn, NumberColumn, RoleColumn } from "../columns/column.js";
import { NumberCollector } from "../columns/numbers.js";
import type { Plan } from "../meaning/plan.js";
import { looksLikeId } from "../meaning/roles.js";
import { errorAt } from "../place.js";
import { MISSING_PREDICTION, MISSING_TRUTH } from "./role-collector.js";

/** Parts a role from a column's position in the keys of a plan's cells. */
const SEPARATOR = "\0";

export function requestWide(plan: Plan, role: string, index: number): void {
  const key = `${role}${SEPARATOR}${index}`;
  plan.cells.set(key, { index, collector: (origin) => new NumberCollector(origin, { flagsAndGaps: true }) });
}

/** Gives up the columns that turned out to hold no label, so that they count as unread. */
export function releaseWide(plan: Plan, joined: Map<string, RoleColumn>): void {
  for (const [key, { index }] of plan.cells) {
    const packed = key.includes(SEPARATOR) ? joined.get(key.split(SEPARATOR)[0]!)?.packed : undefined;
    if (packed?.type === "records" && !Object.hasOwn(packed.fields, plan.source.columns[index]!))
      plan.cells.delete(key);
  }
}

/** The wide columns of a role, each under its label. A matrix with no header numbers its labels from 0. */
function listFields(cells: Map<string, FileColumn>, role: string): NumberColumn[] {
  const columns = [...cells].flatMap(([key, column]) =>
    key.startsWith(role + SEPARATOR) ? [column as NumberColumn] : [],
  );
  return columns.flatMap((column) => {
    if (column.at(0).column !== undefined) return [column];
    return column.vectors.map((vector, index) => ({ ...column, name: String(index), vectors: [vector] }));
  });
}

function countGaps(values: Float64Array): number {
  let gaps = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) gaps++;
  return gaps;
}

/** A column of ids, or of words such as a file name, is not a label. A few words among numbers are a fault in one. */
function holdsNumbers({ name, vectors, fault }: NumberColumn): boolean {
  if (looksLikeId(name) && vectors[0]!.some((value) => value > 1 && Number.isInteger(value))) return false;
  return vectors.length === 1 && (!fault || 2 * countGaps(vectors[0]!) <= vectors[0]!.length);
}

function packFields(fields: NumberColumn[], role: TaskRole, missingIsWrong: boolean): RoleColumn {
  let missing: Uint8Array | undefined;
  const seen = new Set<string>();
  for (const { name, vectors, fault, at } of fields) {
    const values = vectors[0]!;
    if (seen.has(name)) throw errorAt({ file: at(0).file }, `two columns are called ${quote(name)}. Rename one.`);
    seen.add(name);
    if (vectors.length > 1) throw errorAt(at(0), "this is a list. The column needs one number for each row.");
    if (fault && fault.row >= 0) throw errorAt(at(fault.row), fault.message);
    for (let row = 0; row < values.length; row++) {
      if (Number.isFinite(values[row])) continue;
      if (role.of !== "model") throw errorAt(at(row), MISSING_TRUTH);
      if (!missingIsWrong) throw errorAt(at(row), MISSING_PREDICTION);
      missing ??= new Uint8Array(values.length);
      missing[row] = 1;
    }
  }
  // A prediction that lacks one of its numbers is missing as a whole.
  missing?.forEach((isMissing, row) => {
    if (isMissing) for (const { vectors } of fields) vectors[0]![row] = Number.NaN;
  });
  const entries = fields.map(({ name, vectors }): [string, Column] => [name, { type: "numbers", values: vectors[0]! }]);
  const packed: Column = { type: "records", fields: Object.fromEntries(entries) };
  const at: RoleColumn["at"] = (row) => ({ ...fields[0]!.at(row), column: undefined });
  return { kind: "cells", name: "", at, packed, missing };
}

/** Joins the wide columns of each role into one column of records. */
export function joinWide(
  cells: Map<string, FileColumn>,
  roles: Record<string, TaskRole>,
  missingIsWrong: boolean,
): Map<string, RoleColumn> {
  const wide = Object.entries(roles)
    .map(([name, role]) => ({ name, role, fields: listFields(cells, name) }))
    .filter(({ fields }) => fields.length > 0);
  const namesWhere = (test: (role: TaskRole, field: NumberColumn) => boolean) =>
    new Set(wide.flatMap(({ role, fields }) => fields.filter((field) => test(role, field)).map(({ name }) => name)));
  const numeric = namesWhere((_, field) => holdsNumbers(field));
  const predicted = namesWhere((role) => role.of === "model");
  // The truth may have other columns, with gaps or words in them. What is also predicted must be whole in both files.
  const isLabel = (field: NumberColumn) =>
    predicted.has(field.name) || predicted.size === 0
      ? numeric.has(field.name) && field.vectors.length === 1
      : field.vectors.length === 1 && countGaps(field.vectors[0]!) === 0;

  const joined = new Map<string, RoleColumn>();
  for (const { name, role, fields } of wide) {
    const labels = role.claims ? fields : fields.filter(isLabel);
    if (labels.length > 0) joined.set(name, packFields(labels, role, missingIsWrong));
    else if (!role.optional) {
      const message = `no column holds the ${name}, as lists or as numbers. Name it with \`${name}-column\`.`;
      throw errorAt({ file: fields[0]!.at(0).file }, message);
    }
  }
  return joined;
}
