// Simulated files of the tasks whose output is text or JSON.
import type { Column, Plugin, TaskRole, TaskSide } from "@predgate/core";
import { trusted } from "@predgate/core/internal";
import structured from "@predgate/plugin-structured";
import text from "@predgate/plugin-text";
import { pack } from "../../packages/core/src/arrays/tasks.js";
import { type Draw, drawCalls, drawInvoices, drawTranscripts, drawTranslations } from "../tasks/outputs/draw.js";
import type { Population } from "./other-tasks.js";

const SETTINGS = { options: {} };

function toColumn(cells: unknown[], { parse, shape }: TaskRole): Column {
  return pack(
    cells.map((cell) => parse!(cell as never, SETTINGS)),
    shape,
  );
}

function population(name: string, metric: string, plugin: Plugin, task: string, drawRows: Draw): Population {
  const { roles } = plugin.tasks!.find(({ id }) => id === task)!;
  const draw: Population["draw"] = (length, seed, damage) => {
    const { truth, base, head } = drawRows(length, seed, damage);
    const label = toColumn(truth, roles.label!);
    const toSide = (outputs: unknown[]): TaskSide => {
      const cells = { label, prediction: toColumn(outputs, roles.prediction!) };
      return { predictions: { kind: "task", task, source: "simulated", length, cells } };
    };
    return [toSide(base), toSide(head)];
  };
  return { name, metric, sizes: [200], whole: 2e5, options: { plugins: [trusted(plugin)] }, draw };
}

export const OUTPUT_POPULATIONS: Population[] = [
  population("Output: transcripts", "wer", text, "transcripts", drawTranscripts),
  population("Output: translations", "bleu", text, "translations", drawTranslations),
  population("Output: translations", "chrf", text, "translations", drawTranslations),
  population("Output: invoices", "f1", structured, "fields", drawInvoices),
  population("Output: tool calls", "f1", structured, "tool-calls", drawCalls),
];
