import { matchIds } from "@predgate/core";
import { findRepeatedId } from "@predgate/core/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packIds } from "../../../test/support/ids.js";
import { hashBytes } from "../src/rows/hash.js";

/** Two ids with one hash, which must still be told apart. */
function colliding() {
  const seen = new Map();
  for (let n = 0; ; n++) {
    const id = Math.imul(n, 0x9e3779b1).toString(36);
    const hash = hashBytes(Buffer.from(id), 0, id.length, 0);
    if (seen.has(hash)) return [seen.get(hash), id];
    seen.set(hash, id);
  }
}

const id = fc.oneof(fc.constantFrom(...colliding(), "é", "行"), fc.nat(400).map(String));
const options = { seed: 5, numRuns: 100 };

test("each id is matched with its own row, or with none", () => {
  const ids = fc.uniqueArray(id, { maxLength: 300, size: "large" });
  const property = fc.property(ids, ids, (wanted, within) => {
    expect([...matchIds(packIds(wanted), packIds(within))]).toEqual(wanted.map((each) => within.indexOf(each)));
  });
  fc.assert(property, options);
});

test("the first repeated id is found", () => {
  const property = fc.property(fc.array(id), (ids) => {
    const second = ids.findIndex((each, row) => ids.indexOf(each) < row);
    expect(findRepeatedId(packIds(ids))).toEqual(second < 0 ? null : [ids.indexOf(ids[second]), second]);
  });
  fc.assert(property, options);
});
