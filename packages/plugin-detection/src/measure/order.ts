// The order of the images settles ties between equal scores.
import type { TaskRows } from "@predgate/core";

interface Id {
  id: string;
  isNumber: boolean;
}

/** Code points rise as UTF-8's bytes do, which UTF-16's units do not. */
function compareBytes(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Numbers as numbers, and then text as bytes. */
export function compareIds(a: Id, b: Id): number {
  if (a.isNumber !== b.isNumber) return a.isNumber ? -1 : 1;
  return (a.isNumber && Number(a.id) - Number(b.id)) || compareBytes(a.id, b.id);
}

/** The rows by rising id. Those with no role `image` are in that order already. */
export function orderImages(rows: TaskRows): number[] {
  const order = Array.from({ length: rows.length }, (_, row) => row);
  if (!rows.columns.image) return order;
  const ids = order.map((row) => String(rows.cell("image", row))).map((id) => ({ id, isNumber: /^\d+$/.test(id) }));
  return order.sort((a, b) => compareIds(ids[a]!, ids[b]!));
}
