// The setting `quote`: whether a report may quote a file's rows, and what stays public where it may not.
import type { TaskDefinition } from "@predgate/core";
import { SETTINGS, type Settings } from "./settings/schema.js";

/** The words that predgate's own messages put between backticks, other than those of the settings. */
const OWN_WORDS = `true false null 0 1 4 a b i o k d1 d2 per loc start end doc query number text output y pred prob
  binary multiclass regression multilabel spans retrieval answers fields detection quantiles gates metric class skip
  missing values better higher lower same strict squad rank drop keep by month 2026 03 14 git lfs dvc pull json dumps npy npz pt eval
  inspect log convert to format array astype float str reshape argmax pl string aggregation strategy simple transcripts translations predgate init harness
  reductions samples
  lines kaldi trn words id some utterance basic none char 13a name arguments repr
  bbox boxes box mask masks scores labels xmin ymin xmax ymax x width height w h cx cy score xywh xyxy cxcywh coco80 image
  images annotations categories category iscrowd segmentation keypoints counts size save conf txt q10 9 low high
  savepredictions final rowindex q0 tag grade iteration corpus relevance epochs reducer reductions samples`;

/** The texts that anyone who can read the repository knows already. */
export function listVocabulary(settings: Settings, task?: TaskDefinition | null): string[] {
  const ofSettings = SETTINGS.flatMap(({ name, choices = [] }) => [name, ...choices]);
  const roles = Object.entries(task?.roles ?? {}).flatMap(([role, { names = [] }]) => [role, ...names]);
  return [OWN_WORDS, ...ofSettings, JSON.stringify(settings), ...roles, ...(task?.options ?? [])];
}
