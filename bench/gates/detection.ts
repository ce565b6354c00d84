// Simulated files of the task `detection`.
import type { TaskDefinition, TaskSide } from "@predgate/core";
import { taskRows, trusted } from "@predgate/core/internal";
import detection from "@predgate/plugin-detection";
import { pack } from "../../packages/core/src/arrays/tasks.js";
import { falling, sceneDrawer, type Thing } from "../tasks/detection/draw.js";
import type { Population } from "./other-tasks.js";

const TASK = detection.tasks![0]!;
const SETTINGS = { options: {}, threshold: TASK.threshold };

/** The other figures' intervals would take most of the time, and none is looked at. */
const MAP_ALONE: TaskDefinition = {
  ...TASK,
  setUp(sides, settings) {
    const { metrics, ...setup } = TASK.setUp(sides, settings);
    return { ...setup, metrics: [{ ...metrics[0]!, perClass: false }], explain: undefined };
  },
};

function toColumn(images: Thing[][], role: "label" | "prediction") {
  const { parse, shape } = TASK.roles[role]!;
  const cells = images.map((things) => ({
    boxes: things.map(({ box: [x, y, width, height] }) => [x!, y!, x! + width!, y! + height!]),
    labels: things.map(({ label }) => label),
    scores: things.map(({ score }) => score),
  }));
  return pack(
    cells.map((cell) => parse!(cell, SETTINGS)),
    shape,
  );
}

function population(name: string, shares: number[], sizes: number[]): Population {
  const draw: Population["draw"] = (length, seed, damage) => {
    const scenes = Array.from({ length }, sceneDrawer({ shares, objects: 3, detections: 6 }, seed, damage));
    const label = toColumn(
      scenes.map(({ truth }) => truth),
      "label",
    );
    const toSide = (side: "base" | "head"): TaskSide => {
      const prediction = toColumn(
        scenes.map((scene) => scene[side]),
        "prediction",
      );
      const cells = TASK.arrange!(
        taskRows(length, { label, prediction }),
        SETTINGS,
        (...place) => new Error(place.join()),
      );
      return { predictions: { kind: "task", task: TASK.id, source: "simulated", length, cells } };
    };
    return [toSide("base"), toSide("head")];
  };
  const plugins = [trusted({ name: detection.name, tasks: [MAP_ALONE] })];
  return { name, metric: "map", sizes, whole: 4e4, options: { plugins }, draw };
}

export const DETECTION_POPULATIONS: Population[] = [
  population("Detection: 5 even classes", falling(5, 0), [50, 200]),
  population("Detection: 30 classes, most of them rare", falling(30, 1.5), [50, 200]),
];
