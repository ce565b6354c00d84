// A COCO document: `images`, `annotations` and `categories`. A list of results is read as a table.
import { type Cell, InputError, messageOf, quote, type TaskFile } from "@predgate/core";
import { readSize } from "../cells/parse.js";
import { type Content, isRecord, KEYPOINTS, ROTATED, readName, readWritten } from "../cells/written.js";
import { type BoxFile, type Image, placing } from "./box-file.js";
import { addUnread } from "./further.js";
import { readText } from "./text.js";

type Entry = Record<string, Cell>;

/** The keys of an annotation that are read, or that only number it. */
const ACCOUNTED_FOR = new Set(["id", "image_id", "category_id", "bbox", "score", "area", "iscrowd"]);

export function isCocoDocument(opening: string): boolean {
  const hasLists = /"(images|annotations|categories)"\s*:\s*\[\s*[{\]]/.test(opening);
  return /^\s*\{/.test(opening) && hasLists && !/"boxes"\s*:/.test(opening);
}

/** Python writes `NaN` and `Infinity` bare. As text they are refused where they are used, with their place. */
const quoteNonFinite = (text: string): string =>
  text.replace(/"(?:[^"\\]|\\.)*"|NaN|-?Infinity/g, (token) => (token.startsWith('"') ? token : `"${token}"`));

async function parseDocument(file: TaskFile): Promise<Entry> {
  const text = await readText(file);
  try {
    return JSON.parse(/NaN|Infinity/.test(text) ? quoteNonFinite(text) : text);
  } catch (error) {
    throw file.errorAt(undefined, `this is not valid JSON (${quote(messageOf(error))}). Is the file cut short?`);
  }
}

const errorIn = (file: TaskFile, list: string, index: number, message: string): Error =>
  file.errorAt(undefined, `in item ${index + 1} of ${quote(list)}, ${message}`);

function visitList(file: TaskFile, document: Entry, list: string, visit: (entry: Entry, index: number) => void): void {
  const entries = document[list];
  if (!Array.isArray(entries)) throw file.errorAt(undefined, `a COCO file needs a list of ${quote(list)}.`);
  for (const [index, entry] of entries.entries()) {
    if (!isRecord(entry)) throw errorIn(file, list, index, "there is no object.");
    placing(
      (message) => errorIn(file, list, index, message),
      () => visit(entry, index),
    );
  }
}

/** Classes go by name. Where two share one, as Roboflow's first class may, each has its id too. */
function readCategories(file: TaskFile, document: Entry): Map<string, string> {
  const names = new Map<string, string>();
  const uses = new Map<string, number>();
  visitList(file, document, "categories", (category) => {
    const id = readName(category.id, "the `id`");
    if (names.has(id)) throw new InputError(`the id ${quote(id)} is repeated. Remove one category.`);
    const name = readName(category.name || id, "the `name`");
    names.set(id, name);
    uses.set(name, (uses.get(name) ?? 0) + 1);
  });
  return new Map([...names].map(([id, name]) => [id, uses.get(name)! > 1 ? `${name} (${id})` : name]));
}

function refuseOtherShapes({ attributes, rotation, angle, keypoints, bbox }: Entry, content: Content): void {
  const turn = rotation ?? angle ?? (isRecord(attributes) ? attributes.rotation : 0);
  if (Number(turn)) throw new InputError(`the box is turned by ${quote(String(turn))}. ${ROTATED}`);
  const hasKeypoints = Array.isArray(keypoints) && keypoints.length > 0;
  if (hasKeypoints && (content === "predictions" || !bbox))
    throw new InputError(`there are \`keypoints\`. ${KEYPOINTS}`);
}

export async function readCoco(file: TaskFile, content: Content, masks: boolean): Promise<BoxFile> {
  const document = await parseDocument(file);
  const images = new Map<string, Image>();
  visitList(file, document, "images", ({ id: given, ...columns }, index) => {
    const id = readName(given, "the `id`");
    if (images.has(id)) throw new InputError(`the id ${quote(id)} is repeated. Remove one image.`);
    images.set(id, {
      id,
      isNumber: typeof given === "number",
      fileName: typeof columns.file_name === "string" ? columns.file_name : undefined,
      size: readSize(columns),
      boxes: [],
      columns: content === "truth" ? columns : {},
      error: (message, at) => errorIn(file, at === undefined ? "images" : "annotations", at ?? index, message),
    });
  });
  const categories = document.categories === undefined ? undefined : readCategories(file, document);
  visitList(file, document, "annotations", (annotation, index) => {
    const { image_id, category_id, bbox, score, area, iscrowd, segmentation } = annotation;
    const id = readName(image_id, "the `image_id`");
    if (!images.has(id)) throw new InputError(`the image ${quote(id)} is not among \`images\`. Add it there.`);
    refuseOtherShapes(annotation, content);
    const fields = { label: category_id, box: bbox, score, area, crowd: iscrowd, segmentation };
    const box = readWritten(fields, content, masks, index);
    if (categories && !categories.has(box.label)) {
      throw new InputError(`the class ${quote(box.label)} is not among \`categories\`. Add it there.`);
    }
    const image = images.get(id)!;
    image.boxes.push(box);
    for (const key in annotation) {
      if (!ACCOUNTED_FOR.has(key) && !(masks && key === "segmentation")) addUnread(image, key, annotation[key]!);
    }
  });
  return { images: [...images.values()], format: "xywh", form: "coco", categories };
}
