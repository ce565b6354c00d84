// Images' sizes, and whether a file's boxes are in pixels or in shares of the image.
import { quote, quoteList, type TaskFile } from "@predgate/core";
import { readSize } from "../cells/parse.js";
import { readName } from "../cells/written.js";
import type { BoxFile, Image } from "./box-file.js";
import { matchImages } from "./join.js";
import { LARGEST_SHARE } from "./yolo.js";

const NAMES = ["file_name", "image", "image_id", "id"];

/** Gives the truth's images the sizes, and any other columns, of the table that the option `sizes` names. */
export async function addSizes(truth: BoxFile, file: TaskFile): Promise<void> {
  const table = await file.table([...NAMES, "width", "height"]);
  const needed = [table.find(NAMES), table.find(["width"]), table.find(["height"])];
  if (needed.includes(undefined)) {
    throw file.errorAt(
      undefined,
      `\`sizes\` needs \`file_name\`, \`width\` and \`height\`. It has ${quoteList(table.columns)}.`,
    );
  }
  const others = table.columns.filter((name) => name !== needed[0]);
  const images: Image[] = [];
  await table.each([...(needed as string[]), ...others], ([name, width, height, ...cells], row) => {
    const id = readName(name, "the image");
    images.push({
      id,
      isNumber: false,
      fileName: needed[0] === table.find(["file_name"]) ? id : undefined,
      size: readSize({ width, height }),
      boxes: [],
      columns: Object.fromEntries(others.map((column, at) => [column, cells[at]!])),
      error: (message) => table.errorAt(row, message),
    });
  });
  const seen = new Set<Image>();
  for (const [at, image] of matchImages({ images, form: "table" }, truth).entries()) {
    if (!image) continue;
    const { id, size, columns, error } = images[at]!;
    if (seen.has(image)) throw error(`the image ${quote(id)} is repeated. Keep one line for it.`);
    seen.add(image);
    image.size = size ?? image.size;
    image.columns = { ...image.columns, ...columns };
  }
  const lacking = truth.images.find(({ size }) => !size);
  if (lacking)
    throw file.errorAt(undefined, `\`sizes\` has no width and height for the image ${quote(lacking.id)}. Add them.`);
}

/** The largest number in any box, or nothing for a file with no box of any size. */
function findLargest({ images }: BoxFile): number | undefined {
  let largest = 0;
  for (const { boxes } of images) {
    for (const { numbers } of boxes) if (numbers) largest = Math.max(largest, ...numbers);
    if (largest > LARGEST_SHARE) break;
  }
  return largest || undefined;
}

export interface Units {
  truthInShares: boolean;
  /** Whether the predictions are shares, and are to become pixels. */
  scales: boolean;
}

/** Settles both files' units. Shares meet pixels only through the images' sizes. */
export function settleUnits(predictions: BoxFile, truth: BoxFile, file: TaskFile, hasSizesOption: boolean): Units {
  const [ofTruth, ofPredictions] = [findLargest(truth), findLargest(predictions)];
  const looksLikeShares = (largest: number | undefined): boolean => largest !== undefined && largest <= LARGEST_SHARE;
  const truthInShares = truth.form === "yolo" || (truth.form === "table" && looksLikeShares(ofTruth));
  const isTiny = !truthInShares && looksLikeShares(ofTruth);
  const inShares = predictions.form === "yolo" || (looksLikeShares(ofPredictions) && !isTiny);
  const unsized = truth.images.find(({ size }) => !size);
  // Only YOLO's form says that it holds shares. For another, `sizes` is the user's word on it.
  const isSure = !inShares || predictions.form === "yolo" || hasSizesOption;
  if (inShares !== truthInShares && ofTruth && ofPredictions && (unsized || !isSure)) {
    const [own, other] = inShares ? ["shares of the image", "pixels"] : ["pixels", "shares of the image"];
    const fix = "Name a table of `file_name,width,height` with the option `sizes`, or save both in the same units.";
    throw file.errorAt(undefined, `its boxes are in ${own}, but the truth's are in ${other}. ${fix}`);
  }
  return { truthInShares, scales: inShares && !unsized };
}
