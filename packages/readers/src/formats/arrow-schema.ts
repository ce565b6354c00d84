// polars writes `Int128` and `UInt128` as the same 16 bare bytes. Only the Arrow schema in the footer tells them apart.
// That schema is a FlatBuffer: tables whose numbered slots hold values, or offsets to other tables and lists.
import type { FileMetaData } from "hyparquet";

const SLOT = { schemaInMessage: 2, fieldsInSchema: 1, kind: 2, type: 3, children: 5, bits: 0, isSigned: 1 };
const INTEGER = 2;
const MOST_FIELDS = 100_000;

/** Whether each of the file's 128-bit integers is signed, nested ones too. It is empty for a file with no Arrow schema. */
export function listSignsOfLongIntegers({ key_value_metadata: entries }: FileMetaData): boolean[] {
  const encoded = entries?.find(({ key }) => key === "ARROW:schema")?.value;
  if (!encoded) return [];
  const bytes = Buffer.from(encoded, "base64");
  const follow = (at: number): number => at + bytes.readUInt32LE(at);
  /** Where a slot's value lies, or 0 where the table leaves it out. */
  const find = (table: number, slot: number): number => {
    const index = table - bytes.readInt32LE(table);
    const offset = 4 + 2 * slot < bytes.readUInt16LE(index) ? bytes.readUInt16LE(index + 4 + 2 * slot) : 0;
    return offset && table + offset;
  };
  const list = (at: number): number[] =>
    at
      ? Array.from({ length: Math.min(bytes.readUInt32LE(follow(at)), MOST_FIELDS) }, (_, item) =>
          follow(follow(at) + 4 + 4 * item),
        )
      : [];
  const byte = (at: number): number => at && bytes.readUInt8(at);

  const fields = list(find(follow(find(follow(8), SLOT.schemaInMessage)), SLOT.fieldsInSchema));
  for (const field of fields) if (fields.length < MOST_FIELDS) fields.push(...list(find(field, SLOT.children)));
  return fields
    .filter((field) => byte(find(field, SLOT.kind)) === INTEGER)
    .map((field) => follow(find(field, SLOT.type)))
    .filter((type) => byte(find(type, SLOT.bits)) === 128)
    .map((type) => byte(find(type, SLOT.isSigned)) === 1);
}
