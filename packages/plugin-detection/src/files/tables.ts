// A table with a line for each box, as COCO's results are too, or with a line for each image.
import { type Cell, InputError, quote, quoteList, type TaskFile, type TaskTable } from "@predgate/core";
import { readSize } from "../cells/parse.js";
import { type Content, type Fields, KEYPOINTS, ROTATED, readLists, readName, readWritten } from "../cells/written.js";
import type { BoxFile, Image } from "./box-file.js";
import { followColumns, listOthers } from "./further.js";
import { COLUMN_NAMES, findLack, findLayout, type Layout, TURNS } from "./layout.js";

export interface TableLayout {
  content: Content;
  masks: boolean;
  runColumn?: string;
}

const FORMS = "Give `bbox`, `boxes`, the columns `xmin,ymin,xmax,ymax` or the columns `x,y,width,height`.";

function requireLayout(file: TaskFile, table: TaskTable, content: Content): Layout {
  const layout = findLayout(table.find, content);
  if (table.find(["keypoints"]) && (content === "predictions" || !layout)) {
    throw file.errorAt(undefined, `it has \`keypoints\`. ${KEYPOINTS}`);
  }
  const turn = table.find(TURNS);
  if (turn && !layout) throw file.errorAt(undefined, `it has ${quote(turn)}. ${ROTATED}`);
  const found = `Its columns are ${quoteList(table.columns, 30)}.`;
  if (!layout) throw file.errorAt(undefined, `no column holds a box. ${found} ${FORMS}`);
  const lack = findLack(layout, content);
  if (lack) throw file.errorAt(undefined, `no column holds ${lack}. ${found}`);
  return layout;
}

const isTurned = (cell: Cell): boolean => (Array.isArray(cell) ? cell.some(isTurned) : Boolean(Number(cell)));
/** pandas and R fill the line of an image that has no box with these. */
const isBlank = (cell: Cell): boolean => cell === null || Number.isNaN(cell) || cell === "NA" || cell === "NaN";

/** Reads the fields of a box, or of an image's lists, from a line. A line with only an image has none. */
function fieldReader({ fields, sides }: Layout, columns: string[]): (cells: Cell[]) => Fields | undefined {
  const at = (name: string | undefined): number => columns.indexOf(name!);
  const [label, box, score] = [at(fields.label), at(fields.box), at(fields.score)];
  const [area, crowd, segmentation] = [at(fields.area), at(fields.crowd), at(fields.segmentation)];
  const ofSides = sides.map(at);
  const telling = [label, box, score, segmentation, ...ofSides].filter((index) => index >= 0);
  const cellAt = (cells: Cell[], index: number): Cell => (index < 0 ? null : cells[index]!);
  return (cells) => {
    if (telling.every((index) => isBlank(cells[index]!))) return undefined;
    return {
      box: ofSides.length > 0 ? ofSides.map((index) => cells[index]!) : cellAt(cells, box),
      label: cells[label],
      score: cellAt(cells, score),
      area: cellAt(cells, area),
      crowd: cellAt(cells, crowd),
      segmentation: cellAt(cells, segmentation),
    };
  };
}

export async function readBoxTable(file: TaskFile, { content, masks, runColumn }: TableLayout): Promise<BoxFile> {
  if (/^\s*\[\s*\]\s*$/.test(file.opening)) return { images: [], format: "xywh", form: "coco" };
  const table = await file.table(COLUMN_NAMES);
  const layout = requireLayout(file, table, content);
  const run = runColumn === undefined ? undefined : table.find([runColumn]);
  const turn = table.find(TURNS);
  if (!masks) layout.fields.segmentation = undefined;
  const others = listOthers(table, layout, content);
  const named = [
    layout.image,
    layout.fileName,
    run,
    turn,
    ...layout.size,
    ...layout.sides,
    ...Object.values(layout.fields),
  ];
  const columns = [...new Set([...named, ...others])].filter((name) => name !== undefined);
  const [atFile, atRun, atTurn] = [layout.fileName, run, turn].map((name) => columns.indexOf(name!)) as number[];
  const [atWidth, atHeight] = layout.size.map((name) => columns.indexOf(name));
  const further = followColumns(others, columns);
  const readFields = fieldReader(layout, columns);
  const isTyped = /^\s*[[{]|^$/.test(file.opening);
  const images = new Map<string, Image>();

  function findImage(cells: Cell[], row: number): Image {
    const id = readName(cells[0], "the image");
    const fileName = atFile! < 0 || cells[atFile!] === null ? undefined : String(cells[atFile!]);
    const ownRun = atRun! < 0 ? undefined : readName(cells[atRun!], "the run");
    const key = fileName === undefined && ownRun === undefined ? id : `${id}\n${fileName}\n${ownRun}`;
    const known = images.get(key);
    if (known && layout.hasLists) throw new InputError(`the image ${quote(id)} is repeated. Keep one line for it.`);
    if (known) return known;
    const image: Image = {
      id,
      isNumber: isTyped ? typeof cells[0] !== "string" : /^\d+$/.test(id),
      fileName,
      size: readSize({ width: cells[atWidth!], height: cells[atHeight!] }),
      run: ownRun,
      boxes: [],
      columns: {},
      error: (message, at = row) => table.errorAt(at, message),
    };
    images.set(key, image);
    return image;
  }

  await table.each(columns, (cells, row) => {
    const image = findImage(cells, row);
    if (atTurn! >= 0 && isTurned(cells[atTurn!]!)) throw new InputError(`the box has ${quote(turn!)}. ${ROTATED}`);
    further.add(image, cells);
    const fields = readFields(cells);
    if (fields && layout.hasLists) image.boxes = readLists(fields, content, masks, row);
    else if (fields) image.boxes.push(readWritten(fields, content, masks, row));
  });
  further.finish();
  return { images: [...images.values()], format: layout.format, form: "table" };
}
