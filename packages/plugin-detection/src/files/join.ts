// Finds the true image of each predicted one. One way of naming images serves a whole file.
import { quote } from "@predgate/core";
import type { BoxFile, Image } from "./box-file.js";

type Key = (image: Pick<Image, "id" | "fileName">) => string;

const IMAGE_ENDING = /\.(jpe?g|png|bmp|tiff?|webp|gif|dng|mpo|pfm|heic|avif|jp2|p[gp]m|dcm|npy)$/i;

const lastPart = (path: string): string => path.replace(/^.*[\\/]/, "").normalize("NFC");
/** A stem may hold dots, so only an image's ending is cut. `000042` is `42`. */
const stemOf = (path: string): string =>
  lastPart(path)
    .replace(IMAGE_ENDING, "")
    .replace(/^0+(?=\d+$)/, "");

const byId: Key = ({ id }) => id;
const byPath: Key = ({ id, fileName = id }) => fileName;
const byName: Key = (image) => lastPart(byPath(image));
const byStem: Key = (image) => stemOf(byPath(image));

const BY_FILE = [byPath, byName, byStem];

function listWays(named: Pick<BoxFile, "images" | "form">, truth: BoxFile): Key[] {
  if (named.form === "yolo") return [...BY_FILE, byId];
  if (!named.images.every(({ fileName }) => fileName !== undefined)) return [byId, ...BY_FILE];
  const truthHasNames = truth.form === "yolo" || truth.images.some(({ fileName }) => fileName !== undefined);
  return truthHasNames ? BY_FILE : [...BY_FILE, byId];
}

/** `null` for a key that several images share. */
function indexBy(images: Image[], key: Key): Map<string, Image | null> {
  const index = new Map<string, Image | null>();
  for (const image of images) index.set(key(image), index.has(key(image)) ? null : image);
  return index;
}

/** For each of the named images, its true one, under the way that finds the most. */
export function matchImages(named: Pick<BoxFile, "images" | "form">, truth: BoxFile): (Image | null | undefined)[] {
  let best: { found: (Image | null | undefined)[]; count: number } | undefined;
  for (const key of listWays(named, truth)) {
    const index = indexBy(truth.images, key);
    const found = named.images.map((image) => index.get(key(image)));
    if (found.every(Boolean)) return found;
    const count = found.filter((image) => image !== undefined).length;
    if (!best || count > best.count) best = { found, count };
  }
  return best!.found;
}

/** The predicted images of each true one. There are several with training runs, or where a name has two spellings. */
export function joinImages(predictions: BoxFile, truth: BoxFile): Map<Image, Image[]> {
  const joined = new Map(truth.images.map((image) => [image, [] as Image[]]));
  for (const [at, found] of matchImages(predictions, truth).entries()) {
    const image = predictions.images[at]!;
    const name = quote(byPath(image));
    if (found === null)
      throw image.error(`${name} could be several images of the truth. Give its whole \`file_name\`.`);
    if (!found) {
      const fix = truth.form === "yolo" ? "add an empty label file for it" : "list it there with no box";
      throw image.error(`the truth has no image ${name}. If it holds no object, ${fix}.`);
    }
    joined.get(found)!.push(image);
  }
  return joined;
}
