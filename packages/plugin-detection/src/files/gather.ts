import { type Cell, type Finding, type Gathering, quoteList, type TaskFile } from "@predgate/core";
import { predictionCell, type Settled, type Settling, settle, truthCell } from "../cells/cells.js";
import { PASCAL_VOC } from "../cells/written.js";
import { compareIds } from "../measure/order.js";
import { readOptions } from "../options.js";
import { isUpright, toBox } from "../shapes/boxes.js";
import { type BoxFile, type Image, placing } from "./box-file.js";
import { isCocoDocument, readCoco } from "./coco.js";
import { joinImages } from "./join.js";
import { COLUMN_NAMES, findLayout } from "./layout.js";
import { findMisreading, type ReadAs } from "./misread.js";
import { classNamer, listTrueNames, trueName, tryNames } from "./naming.js";
import { addSizes, settleUnits } from "./sizes.js";
import { type Reading, readBoxTable } from "./tables.js";
import { isYoloFolder, readYolo } from "./yolo.js";

async function readBoxFile(file: TaskFile, reading: Reading): Promise<BoxFile> {
  const entries = await file.entries();
  if (entries && isYoloFolder(entries)) {
    if (!reading.masks) return readYolo(file, entries, reading.content);
    throw file.errorAt(undefined, "`shape: mask` compares COCO's `segmentation`, which YOLO's text files do not have.");
  }
  if (/^\s*</.test(file.opening)) throw file.errorAt(undefined, PASCAL_VOC);
  return isCocoDocument(file.opening) ? readCoco(file, reading.content, reading.masks) : readBoxTable(file, reading);
}

/** Whether a file holds detections alone, and not a `label` and a `prediction` for each image. */
async function lacksTruth(file: TaskFile): Promise<boolean> {
  const entries = await file.entries();
  if (entries ? isYoloFolder(entries) : isCocoDocument(file.opening)) return true;
  return findLayout((await file.table([...COLUMN_NAMES, "prediction"])).find, "predictions") !== undefined;
}

/** An image's boxes in their one form. A mask fixes the size of an image that has none, so that all must agree. */
function settleImage(image: Image, nameOf: (label: string) => string, how: Settling): Settled[] {
  let at: number | undefined;
  return placing(
    (message) => image.error(message, at),
    () =>
      image.boxes.map((box) => {
        at = box.at;
        const settled = settle(box, nameOf(box.label), how);
        how.size ??= settled.maskSize;
        return settled;
      }),
  );
}

function noteStrangeClasses(predicted: Set<string>, truth: BoxFile): Finding[] {
  const names = new Set(listTrueNames(truth));
  if (predicted.size === 0 || names.size === 0 || [...predicted].some((name) => names.has(name))) return [];
  return [
    {
      code: "classes-unknown",
      severity: "warning",
      title: "No predicted class is in the truth",
      doubt: "no predicted class is in the truth",
      message: `The predictions have ${quoteList([...predicted], 5)}, and the truth has ${quoteList([...names], 5)}.`,
      remedies: ["Save the classes under the truth's names or numbers"],
    },
  ];
}

/** Makes a row of each image of the truth, in the order of their ids. */
export async function gatherImages(files: Gathering): Promise<boolean> {
  const { masks, boxFormat, classOffset: offset } = readOptions(files.settings);
  const { runColumn, named } = files;
  if (!files.truth) {
    if (!(await lacksTruth(files.predictions))) return false;
    throw files.predictions.errorAt(
      undefined,
      "detections hold no true boxes. Name their file or folder with `truth`.",
    );
  }
  const truth = await readBoxFile(files.truth, { content: "truth", masks });
  if (truth.images.length === 0) throw files.truth.errorAt(undefined, "there are no images. Is this the right path?");
  if (named.sizes) await addSizes(truth, named.sizes);
  const predictions = await readBoxFile(files.predictions, { content: "predictions", masks, runColumn });
  const joined = joinImages(predictions, truth);
  const { truthInShares, scales } = settleUnits(predictions, truth, files.predictions, Boolean(named.sizes));
  const isSized = truth.images.every(({ size }) => size);
  const format = boxFormat ?? predictions.format;
  const nameOf = classNamer(predictions, truth, offset);
  const predictedNames = new Set<string>();

  const images = truth.images.sort(compareIds).map((image) => {
    const how = { format: truth.format, masks, size: image.size };
    const boxes = settleImage(image, (label) => trueName(truth, label), how);
    const { width = null, height = null } = (truthInShares && !isSized ? undefined : how.size) ?? {};
    const cells: Record<string, Cell> = {
      label: placing(image.error, () => truthCell(boxes)),
      frame: { width, height, shares: Number(truthInShares) },
      ...(truthInShares && isSized && { scale: [width, height] }),
      ...(image.fileName !== undefined && { file_name: image.fileName }),
    };
    return { image, size: how.size, cells };
  });
  const runs = [...new Set(predictions.images.map(({ run }) => run))];
  const partsOf = (image: Image, run: string | undefined): Image[] =>
    joined.get(image)!.filter((part) => part.run === run);
  for (const run of runs.length > 0 ? runs : [undefined]) {
    for (const { image, size, cells } of images) {
      const parts = partsOf(image, run);
      const boxes = parts.flatMap((part) => settleImage(part, nameOf, { format, masks, size, scales }));
      for (const { label } of boxes) predictedNames.add(label);
      const prediction = placing((parts[0] ?? image).error, () => predictionCell(boxes));
      const columns = { ...parts[0]?.columns, ...image.columns, ...(run !== undefined && { [runColumn!]: run }) };
      files.add({ ...cells, prediction }, { id: image.id, parsed: true, columns });
    }
  }

  const readAs: ReadAs = (way, rows) => {
    const names = tryNames(predictions, truth, way.offset);
    const picked = rows.map((row) => images[row]!);
    const prediction = picked.map(({ image, size }) => {
      const how = { format: way.format, masks, size, scales };
      const written = partsOf(image, runs[0]).flatMap(({ boxes }) => boxes);
      const readable = written.filter(
        ({ label, numbers }) => names(label) && (!numbers || isUpright(toBox(numbers, way.format))),
      );
      return predictionCell(readable.map((box) => settle(box, names(box.label)!, how)));
    });
    return {
      label: picked.map(({ cells }) => cells.label!),
      frame: picked.map(({ cells }) => cells.frame!),
      prediction,
    };
  };
  const misreading = findMisreading(
    files.predictions.name,
    { format, offset },
    { length: images.length, masks, readAs },
  );
  for (const finding of misreading.length > 0 ? misreading : noteStrangeClasses(predictedNames, truth))
    files.note(finding);
  return true;
}
