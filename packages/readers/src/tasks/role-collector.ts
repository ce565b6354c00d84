import { type Cell, InputError, messageOf, type TaskRole, type TaskSettings } from "@predgate/core";
import { withRoom } from "../bytes/grow.js";
import type { Collector, ColumnInfo, RoleColumn } from "../columns/column.js";
import { opensLiteral } from "../columns/literal.js";
import { createPacker, type Packer } from "../columns/pack.js";
import { type CellRanges, cellText } from "../formats/source.js";
import { isMissing } from "../formats/words.js";
import { errorAt } from "../place.js";
import { isList, isProse, readText, toCell } from "./cells.js";

export const MISSING_PREDICTION =
  "the prediction is missing. Predict every row, or count such rows as misses with `missing-prediction: wrong`.";
export const MISSING_TRUTH = "the cell is empty. Every row needs a value here.";

/** What reading a role depends on, besides the role. */
export interface RoleSettings {
  settings: TaskSettings;
  /** The setting `missing-prediction: wrong`. */
  missingIsWrong: boolean;
}

/** `text` may spell a list, `typed` is ready for the task's `parse`, and `parsed` has been through it. */
type CellForm = "text" | "typed" | "parsed";

/** Reads one role of a task: each cell is parsed by the task, and packed. A bad cell is an error at once. */
export class RoleCollector implements Collector<RoleColumn> {
  private readonly packer: Packer;
  private length = 0;
  private missing: Uint8Array | undefined;
  private amongProse: boolean | undefined;

  constructor(
    private readonly origin: ColumnInfo,
    private readonly role: TaskRole,
    private readonly reading: RoleSettings,
  ) {
    this.packer = createPacker(role.shape);
  }

  addCells(cells: CellRanges, length: number): void {
    const texts = Array.from({ length }, (_, row) => cellText(cells, row));
    const { shape } = this.role;
    this.amongProse ??= isProse(shape) && texts.some((text) => text !== "" && !opensLiteral(text));
    const hasDecimalCommas = shape === "number" && this.origin.semicolons;
    for (const text of texts) this.add(hasDecimalCommas ? text.replace(",", ".") : text, "text");
  }

  addValues(values: ArrayLike<unknown>, length: number): void {
    // A format that has lists of its own says by a string that prose is not a list.
    const form = isProse(this.role.shape) ? "typed" : "text";
    for (let row = 0; row < length; row++) this.add(toCell(values[row]), form);
  }

  /** Adds one cell. */
  add(cell: Cell, form: CellForm): void {
    const { role, packer } = this;
    try {
      if (!role.nullable && this.isEmpty(cell)) this.addEmpty();
      else {
        const read =
          form === "text" && typeof cell === "string" ? readText(cell, role, this.amongProse === true) : cell;
        if (role.parse && form !== "parsed") packer.add(role.parse(read, this.reading.settings) ?? null);
        else packer.add(read === "" && isList(role.shape) ? [] : read);
      }
    } catch (error) {
      throw errorAt(this.origin.at(this.length), messageOf(error));
    }
    this.length++;
  }

  finish(): RoleColumn {
    const missing = this.missing && withRoom(this.missing, this.length).subarray(0, this.length);
    return { ...this.origin, kind: "cells", packed: this.packer.finish(), missing };
  }

  /** An empty text is a text, and also a list with no items. */
  private isEmpty(cell: Cell): boolean {
    if (typeof cell !== "string") return cell === null || Number.isNaN(cell);
    const { shape } = this.role;
    return shape === "number" ? isMissing(cell.trim()) : cell === "" && shape !== "text" && !isList(shape);
  }

  private addEmpty(): void {
    const { of, optional } = this.role;
    if (of === "test-set" && !optional) throw new InputError(MISSING_TRUTH);
    if (of === "model" && !optional) {
      if (!this.reading.missingIsWrong) throw new InputError(MISSING_PREDICTION);
      this.missing = withRoom(this.missing ?? new Uint8Array(0), this.length + 1);
      this.missing[this.length] = 1;
    }
    this.packer.add(null);
  }
}
