// Each writer spells times and decimals in its own way, and Parquet stores them with no spelling at all.
import { type Ids, idAt, matchIds } from "@predgate/core";
import { idsLineUp } from "@predgate/core/internal";
import { IdCollector } from "./ids.js";

const TIME = /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(?: ?(?:Z|UTC|([+-]\d\d)(?::?(\d\d))?))?/g;
const WHOLE_DECIMAL = /^(-?\d+)\.0+$/;
const MAY_DIFFER = /\d{4}-\d\d-\d\d|^-?\d+\.0+$/;

/** A time in UTC, as it is read from Parquet: ISO 8601 with 3, 6 or 9 decimals, and midnight as the bare date. */
function spellTime(text: string, day: string, clock: string, fraction = "", hours = "+00", minutes = "00"): string {
  const time = new Date(`${day}T${clock}${hours}:${minutes}`);
  if (Number.isNaN(time.getTime())) return text;
  const digits = fraction.replace(/0+$/, "");
  const decimals = digits.padEnd(Math.max(3, 3 * Math.ceil(digits.length / 3)), "0");
  return `${time.toISOString().slice(0, 19)}.${decimals}Z`.replace("T00:00:00.000Z", "");
}

function respell(ids: Ids): Ids {
  const collector = new IdCollector({ name: "id", at: () => ({ file: "" }) });
  for (let row = 0; row < ids.offsets.length - 1; row++) {
    collector.addValues([idAt(ids, row).replace(TIME, spellTime).replace(WHOLE_DECIMAL, "$1")], 1);
  }
  return collector.finish().ids;
}

function countShared(first: Ids, second: Ids): number {
  return matchIds(first, second).reduce((count, match) => (match >= 0 ? count + 1 : count), 0);
}

/**
 * Two files' ids, with their times and whole decimals in one spelling if more of them then match. Otherwise they stay
 * as the files spell them, and so does any digest of them.
 */
export function reconcileIds(first: Ids, second: Ids): [Ids, Ids] {
  const mayDiffer = [first, second].some((ids) => MAY_DIFFER.test(idAt(ids, 0)));
  if (!mayDiffer || idsLineUp(first, second)) return [first, second];
  const shared = countShared(first, second);
  if (shared === first.offsets.length - 1) return [first, second];
  const respelt: [Ids, Ids] = [respell(first), respell(second)];
  return countShared(...respelt) > shared ? respelt : [first, second];
}
