// Times predgate beside its peers: `npm run bench [-- PART…]`. See docs/performance.md.
import { cpus } from "node:os";
import { timeExplore } from "./diagnostics/explore-speed.js";
import { timeBinary } from "./speed/binary.js";
import { timeHistory } from "./speed/history.js";
import { timeShapes } from "./speed/shapes.js";
import { timeUnread } from "./speed/unread.js";
import { timeDetection } from "./tasks/detection.js";
import { timeLabelTasks } from "./tasks/labels.js";
import { timeOutputTasks } from "./tasks/outputs.js";
import { timeRetrieval } from "./tasks/retrieval.js";

const PARTS: Record<string, () => void> = {
  binary: () => timeBinary(5),
  shapes: () => timeShapes(3),
  labels: timeLabelTasks,
  retrieval: () => timeRetrieval(1),
  outputs: () => timeOutputTasks(1),
  detection: () => timeDetection(1),
  explore: timeExplore,
  history: () => timeHistory(3),
  unread: () => timeUnread(3),
};

// Loading extra certificates adds a tenth of a second to each start of Node.
delete process.env.NODE_EXTRA_CA_CERTS;

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}. Wall time (CPU time), peak memory.`,
);
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  if (!PARTS[part]) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
  console.log();
  PARTS[part]();
}
