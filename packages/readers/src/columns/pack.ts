// Packs cells, one at a time, into a column of a given shape.
import { type Cell, type Column, InputError, quote, type Shape } from "@predgate/core";
import { numberOf } from "../bytes/decimal.js";
import { withRoom } from "../bytes/grow.js";
import { describeLimit, LIMITS } from "../limits.js";
import { asText } from "./column.js";

export interface Packer {
  /** Adds a cell, or throws if it does not fit the shape. `null` is an empty cell: NaN, "" or a list with no items. */
  add(cell: Cell): void;
  finish(): Column;
}

function misfit(cell: Cell, wanted: string): InputError {
  return new InputError(`${quote(asText(cell))} is not ${wanted}. Check that this is the column you meant.`);
}

function toText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  if (typeof cell === "object" && cell !== null) throw misfit(cell, "one text or number");
  return asText(cell);
}

function toNumber(cell: Cell): number {
  if (cell === null) return Number.NaN;
  if (typeof cell === "number" || typeof cell === "boolean") return Number(cell);
  const number = typeof cell === "string" ? numberOf(cell.trim()) : Number.NaN;
  if (Number.isNaN(number)) throw misfit(cell, "a number");
  return number;
}

class NumberPacker implements Packer {
  private values = new Float64Array(256);
  private length = 0;

  add(cell: Cell): void {
    if (this.length === this.values.length) this.values = withRoom(this.values, this.length + 1);
    this.values[this.length++] = toNumber(cell);
  }

  finish(): Column {
    return { type: "numbers", values: this.values.subarray(0, this.length) };
  }
}

class CategoryPacker implements Packer {
  private readonly known = new Map<string, number>();
  private codes = new Int32Array(256);
  private length = 0;

  add(cell: Cell): void {
    const text = toText(cell);
    if (this.length === this.codes.length) this.codes = withRoom(this.codes, this.length + 1);
    this.codes[this.length++] = this.known.get(text) ?? this.addValue(text);
  }

  finish(): Column {
    return { type: "categories", values: [...this.known.keys()], codes: this.codes.subarray(0, this.length) };
  }

  private addValue(text: string): number {
    const code = this.known.size;
    const bytes = Buffer.from(text);
    if (code >= LIMITS.distinctItems) throw new InputError(describeLimit("distinctItems"));
    if (bytes.length > LIMITS.cellBytes) throw new InputError(describeLimit("cellBytes"));
    // A copy, because a slice of a string keeps the whole of that string in memory.
    this.known.set(bytes.toString(), code);
    return code;
  }
}

class TextPacker implements Packer {
  private bytes = Buffer.alloc(4096);
  private offsets = new Uint32Array(256);
  private length = 0;

  add(cell: Cell): void {
    const text = toText(cell);
    const start = this.offsets[this.length]!;
    // A UTF-16 code unit takes at most three bytes.
    const most = start + 3 * text.length;
    if (most > this.bytes.length) this.bytes = Buffer.from(withRoom(new Uint8Array(this.bytes.buffer), most).buffer);
    const end = start + this.bytes.write(text, start, most - start);
    if (end > LIMITS.textBytes) throw new InputError(describeLimit("textBytes"));
    this.offsets = withRoom(this.offsets, this.length + 2);
    this.offsets[++this.length] = end;
  }

  finish(): Column {
    const offsets = this.offsets.subarray(0, this.length + 1);
    return { type: "text", bytes: new Uint8Array(this.bytes.buffer, 0, offsets[this.length]), offsets };
  }
}

class ListPacker implements Packer {
  private offsets = new Uint32Array(256);
  private length = 0;

  constructor(private readonly items: Packer) {}

  add(cell: Cell): void {
    const list = cell ?? [];
    if (!Array.isArray(list)) throw misfit(cell, "a list");
    const end = this.offsets[this.length]! + list.length;
    if (end > LIMITS.listItems) throw new InputError(describeLimit("listItems"));
    for (const item of list) this.items.add(item ?? null);
    this.offsets = withRoom(this.offsets, this.length + 2);
    this.offsets[++this.length] = end;
  }

  finish(): Column {
    return { type: "lists", offsets: this.offsets.subarray(0, this.length + 1), items: this.items.finish() };
  }
}

class RecordPacker implements Packer {
  constructor(private readonly fields: { name: string; packer: Packer; isInherited: boolean }[]) {}

  add(cell: Cell): void {
    const record = cell ?? {};
    if (typeof record !== "object" || Array.isArray(record)) throw misfit(cell, "a mapping");
    for (const { name, packer, isInherited } of this.fields) {
      packer.add(isInherited && !Object.hasOwn(record, name) ? null : (record[name] ?? null));
    }
  }

  finish(): Column {
    const fields = this.fields.map(({ name, packer }) => [name, packer.finish()]);
    return { type: "records", fields: Object.fromEntries(fields) };
  }
}

export function createPacker(shape: Shape): Packer {
  if (shape === "number") return new NumberPacker();
  if (shape === "category") return new CategoryPacker();
  if (shape === "text") return new TextPacker();
  if ("list" in shape) return new ListPacker(createPacker(shape.list));
  const fields = Object.entries(shape.record);
  // Only a key such as `constructor` can be inherited, and looking for that is slow.
  return new RecordPacker(
    fields.map(([name, field]) => ({ name, packer: createPacker(field), isInherited: name in Object.prototype })),
  );
}
