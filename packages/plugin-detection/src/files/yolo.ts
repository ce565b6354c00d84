// A folder with a text file for each image, and a line for each box.
import { InputError, quote, type TaskFile } from "@predgate/core";
import {
  type Content,
  KEYPOINTS,
  PASCAL_VOC,
  ROTATED,
  readNumber,
  readWritten,
  type Written,
} from "../cells/written.js";
import type { Box } from "../shapes/boxes.js";
import { type BoxFile, type Image, placing } from "./box-file.js";
import { addUnread } from "./further.js";
import { readText } from "./text.js";

type Entries = NonNullable<Awaited<ReturnType<TaskFile["entries"]>>>;

/** A box may reach a little past its image. */
export const LARGEST_SHARE = 1.5;
const TEXT_FILE = /\.txt$/i;

export const isLabelFile = (name: string): boolean => TEXT_FILE.test(name) && !/(^|\/)classes\.txt$/i.test(name);

/** A folder with neither labels nor the parts of a table is YOLO's too: a model that finds nothing writes no file. */
export function isYoloFolder(entries: Entries): boolean {
  const names = [...entries.keys()];
  return names.some(isLabelFile) || !names.some((name) => /\.(csv|tsv|jsonl?|parquet|gz)$|=|^part-/i.test(name));
}

function boxAroundPolygon(coordinates: number[]): Box {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = coordinates.filter((_, at) => at % 2 === axis).sort((a, b) => a - b);
    return [values[0]!, values.at(-1)!];
  }) as [[number, number], [number, number]];
  return [(left + right) / 2, (top + bottom) / 2, right - left, bottom - top];
}

/** Why a line with so many fields cannot be read, if it cannot. */
function findFault(fields: number, content: Content): string | undefined {
  if (content === "truth") {
    if (fields === 5 || (fields >= 7 && fields % 2 === 1)) return undefined;
    const others = fields === 6 ? "Is this the folder of predictions? " : "";
    return `A true line is \`class cx cy w h\`, or a class and a polygon. ${fields > 5 ? `${others}${KEYPOINTS} ${ROTATED}` : ""}`;
  }
  if (fields === 6) return undefined;
  if (fields === 5) return "There is no score. Save the predictions with `save_conf=True`.";
  return `A line is \`class cx cy w h score\`. ${fields > 6 ? "Rotated boxes, keypoints, polygons and tracks are not read." : ""}`;
}

function readLine(line: string, content: Content, at: number, image: Image): Written {
  const [label, ...texts] = line.trim().split(/\s+/);
  const fault = findFault(texts.length + 1, content);
  if (fault) throw new InputError(`${quote(line.trim(), 60)} has ${texts.length + 1} fields. ${fault.trim()}`);
  const numbers = texts.map((text) => readNumber(text, "a field"));
  const score = content === "predictions" ? numbers.pop() : undefined;
  const outside = numbers.find((number) => Math.abs(number) > LARGEST_SHARE);
  if (outside !== undefined) {
    const fix =
      numbers.length > 4 ? KEYPOINTS : "Divide pixels by the image's size. `sizes` does not do that for YOLO's files.";
    throw new InputError(`${quote(outside)} is not a share of the image. ${fix}`);
  }
  if (numbers.length > 4) addUnread(image, "polygon", numbers);
  return readWritten(
    { label, box: numbers.length > 4 ? boxAroundPolygon(numbers) : numbers, score },
    content,
    false,
    at,
  );
}

async function readImage(name: string, file: TaskFile, content: Content): Promise<Image> {
  const error: Image["error"] = (message, line) => file.errorAt(line, message);
  const id = name.replace(TEXT_FILE, "").normalize("NFC");
  const image: Image = { id, isNumber: /^\d+$/.test(id), boxes: [], columns: {}, error };
  image.boxes = (await readText(file)).split("\n").flatMap((line, index) =>
    line.trim() === ""
      ? []
      : placing(
          (message) => error(message, index + 1),
          () => readLine(line, content, index + 1, image),
        ),
  );
  return image;
}

/** Refuses a folder that holds no labels but something else, since it would be read as a model that found nothing. */
function refuseOtherFiles(folder: TaskFile, names: string[]): void {
  if (names.some((name) => /\.xml$/i.test(name))) throw folder.errorAt(undefined, PASCAL_VOC);
  const other = names.find((name) => !TEXT_FILE.test(name));
  if (other === undefined) return;
  throw folder.errorAt(
    undefined,
    `it holds ${quote(other)}, but no \`.txt\` file of boxes. Name the folder that holds those.`,
  );
}

export async function readYolo(folder: TaskFile, entries: Entries, content: Content): Promise<BoxFile> {
  const images: Image[] = [];
  for (const [name, open] of entries) if (isLabelFile(name)) images.push(await readImage(name, await open(), content));
  if (images.length === 0) refuseOtherFiles(folder, [...entries.keys()]);
  return { images, format: "cxcywh", form: "yolo" };
}
