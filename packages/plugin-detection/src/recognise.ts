import { type FileGlance, type Glance, quote, type Recognition } from "@predgate/core";
import { isRecord } from "./cells/written.js";
import { isCocoDocument } from "./files/coco.js";
import { findLack, findLayout } from "./files/layout.js";
import { isLabelFile } from "./files/yolo.js";

const MOST_OPENED = 20;
const isYoloLine = (line: string): boolean => /^\s*\d+(\.0*)?(\s+-?[\d.]+(e-?\d+)?){4,}\s*$/i.test(line);

async function holdsYoloFiles({ entries }: FileGlance, open: Glance["open"]): Promise<boolean> {
  for (const path of (entries ?? []).filter(isLabelFile).slice(0, MOST_OPENED)) {
    const lines = (await open(path)).lines.filter((line) => line.trim() !== "");
    if (lines.length > 0) return lines.every(isYoloLine);
  }
  return false;
}

function findTableKind(file: FileGlance): string | undefined {
  const layout = findLayout((names) => file.find(names), "predictions");
  if (!layout || findLack(layout, "predictions")) return undefined;
  if (layout.hasLists) return "boxes, with a line for each image";
  return layout.sides.length > 0 ? "a table with a line for each box" : "a COCO results list";
}

/** The one COCO truth that lies beside the predictions, if there is just one. */
async function findTruth({ beside, open }: Glance): Promise<FileGlance | undefined> {
  const paths = beside.filter((path) => /\.json(\.gz)?$/i.test(path)).slice(0, MOST_OPENED);
  const documents = (await Promise.all(paths.map(open))).filter(({ opening }) => isCocoDocument(opening));
  return documents.length === 1 ? documents[0] : undefined;
}

const isDetection = (item: unknown): boolean =>
  isRecord(item) && ("box" in item || "bbox" in item) && ("score" in item || "confidence" in item);

/** Detections in a form that is not read. Another task would gate their confidences, or want each box to the pixel. */
function findUnreadForm(file: FileGlance): Pick<Recognition, "kind" | "refusal"> | undefined {
  if (file.find(["keypoints"]) && file.find(["image_id"]) && file.find(["score"]))
    return { kind: "a COCO results list of keypoints", refusal: "The task `detection` reads only boxes and masks." };
  if (!file.cells([], "prediction").flat().some(isDetection)) return undefined;
  const refusal =
    "For the task `detection`, save each image's detections as lists of `boxes`, `labels` and `scores`, and its truth " +
    "as `boxes` and `labels`.";
  return { kind: "detections, with an object for each box", refusal };
}

export async function recogniseDetections(glance: Glance): Promise<Recognition | undefined> {
  const { predictions, open } = glance;
  const task = "detection";
  const [cell] = predictions.cells([], "prediction");
  if (typeof cell === "object" && cell !== null && "boxes" in cell && "scores" in cell) {
    return { kind: "true and predicted boxes, with a line for each image", settings: { task } };
  }
  const kind = (await holdsYoloFiles(predictions, open)) ? "a folder of YOLO's detections" : findTableKind(predictions);
  if (!kind) {
    const unread = findUnreadForm(predictions);
    return unread && { ...unread, settings: { task } };
  }

  const hasOnlyMasks = predictions.find(["segmentation"]) && !predictions.find(["bbox", "boxes", "xmin", "x"]);
  const settings = { task, ...(hasOnlyMasks && { "task-options": { shape: "mask" } }) };
  const choices = [
    {
      why: "The lowest score that counts in precision, recall and F1. Use the one that you deploy.",
      settings: { threshold: 0.25 },
    },
    ...(predictions.find(["segmentation"]) && !hasOnlyMasks
      ? [
          { why: "To compare the masks in place of the boxes.", settings: { "task-options": { shape: "mask" } } },
          {
            why: "If only the boxes matter. Until then, masks that change withhold the tick.",
            settings: { "ignore-column": ["segmentation"] },
          },
        ]
      : []),
  ];
  if (glance.truth) return { kind, settings, choices };
  const truth = await findTruth(glance);
  if (!truth) return { kind, settings, refusal: "It holds no true boxes. Name their file or folder with `--truth`." };
  return {
    kind,
    settings: { ...settings, truth: truth.name },
    choices,
    notes: [`Its true boxes are taken from ${quote(truth.name)}.`],
  };
}
