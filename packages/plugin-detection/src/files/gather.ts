import { type Finding, type Gathering, quoteList, type TaskFile } from "@predgate/core";
import { predictionCell } from "../cells/cells.js";
import { PASCAL_VOC } from "../cells/written.js";
import { readOptions } from "../options.js";
import { type BoxFile, placing } from "./box-file.js";
import { isCocoDocument, readCoco } from "./coco.js";
import { listUnread } from "./further.js";
import { joinImages } from "./join.js";
import { COLUMN_NAMES, findLayout } from "./layout.js";
import { findMisreading, type Interpretation } from "./misread.js";
import { classNamer, listTrueNames } from "./naming.js";
import { type Joined, listRows, settleImage } from "./rows.js";
import { addSizes, settleUnits } from "./sizes.js";
import { readBoxTable, type TableLayout } from "./tables.js";
import { isYoloFolder, readYolo } from "./yolo.js";

async function readBoxFile(file: TaskFile, reading: TableLayout): Promise<BoxFile> {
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

/** Adds each row once for each run, and gives the predicted classes. */
function addRows(files: Gathering, joined: Joined, { format, offset }: Interpretation): Set<string> {
  const { truth, predictions, masks, scales, rows } = joined;
  const nameOf = classNamer(predictions, truth, offset);
  const names = new Set<string>();
  const runs = new Set(predictions.images.map(({ run }) => run));
  for (const run of runs.size > 0 ? runs : [undefined]) {
    for (const { image, size, cells, predicted } of rows) {
      const parts = predicted.filter((part) => part.run === run);
      const boxes = parts.flatMap((part) => settleImage(part, nameOf, { format, masks, size, scales }));
      for (const { label } of boxes) names.add(label);
      const prediction = placing((parts[0] ?? image).error, () => predictionCell(boxes));
      const columns = {
        ...parts[0]?.columns,
        ...listUnread(parts[0]),
        ...image.columns,
        ...(run !== undefined && { [files.runColumn!]: run }),
      };
      const unread = image.unread && { label: listUnread(image) };
      files.add(
        { ...cells, prediction },
        { id: image.id, parsed: true, unpredicted: parts.length === 0, columns, unread },
      );
    }
  }
  return names;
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
  const predicted = joinImages(predictions, truth);
  const { truthInShares, scales } = settleUnits(predictions, truth, files.predictions, Boolean(named.sizes));
  const rows = listRows(truth, predicted, { masks, inShares: truthInShares });
  const joined = { truth, predictions, masks, scales, rows };

  const written = { format: boxFormat ?? predictions.format, offset };
  const names = addRows(files, joined, written);
  const misreading = findMisreading(files.predictions.name, joined, written);
  for (const finding of misreading.length > 0 ? misreading : noteStrangeClasses(names, truth)) files.note(finding);
  return true;
}
