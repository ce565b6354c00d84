export {
  type DetectionOptions,
  type Detections,
  detectionMetrics,
  type Segmentation,
  type TrueBoxes,
} from "./arrays.js";
export { detectionPlugin as default } from "./plugin.js";
