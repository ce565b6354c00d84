// Which columns of a table hold its boxes.
import { type Content, type Fields, LIST_NAMES } from "../cells/written.js";
import type { BoxFormat } from "../shapes/boxes.js";

type Find = (names: string[]) => string | undefined;

const IMAGE = ["image_id", "image"];
const FILE_NAME = ["file_name"];
const LABEL = ["label", "class", "class_name", "category_id"];
const SCORE = ["score", "confidence"];
const SIDES: [BoxFormat, string[]][] = [
  ["xyxy", ["xmin", "ymin", "xmax", "ymax"]],
  ["xyxy", ["x1", "y1", "x2", "y2"]],
  ["xywh", ["x", "y", "width", "height"]],
];
export const TURNS = ["rbox", "angle", "rotation", "theta"];

export const COLUMN_NAMES = [
  ...[IMAGE, FILE_NAME, LABEL, SCORE, Object.values(LIST_NAMES), ["bbox"]].flat(),
  ...SIDES.flatMap(([, names]) => names),
];

export interface Layout {
  /** Whether a line holds lists of all an image's boxes. Otherwise it holds one box. */
  hasLists: boolean;
  format: BoxFormat;
  image: string | undefined;
  fileName: string | undefined;
  /** The column of each field of a box. */
  fields: Partial<Record<keyof Fields, string>>;
  /** The four columns of a box that has no column of its own. */
  sides: string[];
  /** The columns of the image's width and height. */
  size: string[];
}

/** The layout of a table of boxes, or nothing for a table that has none. */
export function findLayout(find: Find, content: Content): Layout | undefined {
  const findAll = (names: string[]): string[] => {
    const found = names.flatMap((name) => find([name]) ?? []);
    return found.length === names.length ? found : [];
  };
  const hasLists = Boolean(find(["boxes"]) ?? (find(["labels"]) && find(["segmentation"])));
  const box = find([hasLists ? "boxes" : "bbox"]);
  const [format, names] = SIDES.find(([, each]) => !box && findAll(each).length > 0) ?? [
    hasLists ? "xyxy" : "xywh",
    [],
  ];
  const segmentation = find(["segmentation"]);
  if (!box && names.length === 0 && !segmentation) return undefined;
  const fileName = find(FILE_NAME);
  const ofContent =
    content === "truth"
      ? { area: find(["area"]), crowd: find(["iscrowd"]) }
      : { score: find(hasLists ? ["scores"] : SCORE) };
  return {
    hasLists,
    format,
    image: find(hasLists ? ["id", ...IMAGE] : IMAGE) ?? fileName,
    fileName,
    fields: { label: find(hasLists ? ["labels"] : LABEL), box, segmentation, ...ofContent },
    sides: findAll(names),
    size: names.includes("width") ? [] : findAll(["width", "height"]),
  };
}

/** What a layout lacks, in words. */
export function findLack({ hasLists, image, fields }: Layout, content: Content): string | undefined {
  if (!image) return `the image, such as \`${hasLists ? "id" : "image"}\``;
  if (!fields.label) return `the class, such as \`${hasLists ? "labels" : "label"}\``;
  if (content === "predictions" && !fields.score) return `the score, such as \`${hasLists ? "scores" : "score"}\``;
  return undefined;
}
