// Reads the PR's side in a worker while the main thread reads the base's. The worker is only a shortcut: if it fails,
// or has read its side in another way than the base's, the main thread reads the file. So every error comes from there.

import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import type { Predictions, TaskDefinition, TaskPredictions } from "@predgate/core";
import { descendingOrder, knownOrders, listDescribing, type MoreColumns } from "@predgate/core/internal";
import { openPredictions, unpackColumns } from "@predgate/readers/internal";
import type { ReadSide } from "../readings/side.js";
import { optionsFor, type Source, toSide } from "../sides.js";
import type { NamedFile, Workspace } from "../workspace.js";
import { type Job, type Message, type SentSide, scoresToSort } from "./messages.js";

/** For a smaller file, starting a worker and warming it up costs more than it saves. */
const LEAST_BYTES = 8 * 2 ** 20;
/** In milliseconds. A worker that has not sorted by then may have died. */
const LONGEST_WAIT = 10_000;

export interface ReadAhead {
  /** The side, if the worker has read it as the main thread would after `base`. */
  take(base: ReadSide, task: TaskDefinition | null): Promise<ReadSide | undefined>;
  stop(): void;
}

/** The size of a regular file. A pipe can be read only once, so it has none. */
function measureFile({ path }: NamedFile): number {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : 0;
  } catch {
    return 0;
  }
}

/** It fails for settings that cannot be copied, as when a program gives a plugin a function. */
async function startWorker(script: URL, job: Job): Promise<Worker> {
  const threads = await import("node:worker_threads");
  // The main thread's flags may not suit a worker, as `--input-type` does not.
  return new threads.Worker(script, { workerData: job, execArgv: [] });
}

/** One part of what the worker sends, or nothing if it ends without that. */
function receive<Part extends keyof Message>(worker: Worker, part: Part): Promise<Message[Part]> {
  return new Promise((resolve) => {
    worker.on("message", (message: Message) => message[part] && resolve(message[part]));
    worker.on("error", () => resolve(undefined));
    worker.on("exit", () => resolve(undefined));
  });
}

/** Answers with the columns that the worker has read, where they are the ones asked for. */
function preferSent(more: MoreColumns, awaitUnread: () => Promise<Message["unread"]>): MoreColumns {
  return {
    ...more,
    async read(names, setting) {
      const sent = names.every((name) => listDescribing(more).includes(name)) && (await awaitUnread());
      return sent ? Object.fromEntries(names.map((name) => [name, sent[name]!])) : more.read(names, setting);
    },
  };
}

/** All that the base's reading can settle for the PR's. */
function describeReading(file: Predictions | TaskPredictions, isConfidence = false): string {
  return JSON.stringify([file.kind === "task" ? file.task : file.kind, file.columns, isConfidence]);
}

function unpackSide(
  { predictions, more: columns }: SentSide,
  awaitUnread: () => Promise<Message["unread"]>,
  source: Source,
  task: TaskDefinition | null,
  base: ReadSide,
): ReadSide {
  const options = optionsFor(source, base);
  const more = preferSent(unpackColumns(columns, source.predictions, task, options), awaitUnread);
  if (predictions.kind === "task") return { predictions, more };
  return toSide(source, {
    predictions,
    more,
    reread: (changes) => openPredictions(source.predictions, { ...options, ...changes }),
  });
}

/**
 * Starts to read a large side on another core. It does nothing where that would not pay, or where the worker's script
 * is not there, as in a program that bundles this package.
 */
export async function readAhead(
  job: Job,
  { onProgress }: Workspace,
  { script = new URL("./read-worker.js", import.meta.url), leastBytes = LEAST_BYTES } = {},
): Promise<ReadAhead | undefined> {
  const { source } = job;
  const isLarge = measureFile(source.predictions) >= leastBytes && (!source.truth || measureFile(source.truth) > 0);
  // A harness's prompts are named after the base's, which the worker does not know.
  if (!isLarge || source.settings.harness || availableParallelism() < 2 || !existsSync(script)) return undefined;

  const worker = await startWorker(script, job).catch(() => undefined);
  if (!worker) return undefined;
  let isAwaited = false;
  worker.on("message", ({ progress }: Message) => progress && isAwaited && onProgress?.(progress));
  const [side, unread] = [receive(worker, "side"), receive(worker, "unread")];
  const awaitUnread = (): typeof unread => {
    worker.ref();
    return unread;
  };
  const stop = (): void => void worker.terminate();
  return {
    async take(base, task) {
      isAwaited = true;
      const scores = scoresToSort(base.predictions);
      const order = scores && descendingOrder(scores);
      if (scores) knownOrders.set(scores, () => order);
      const sent = await side;
      const wanted = describeReading(base.predictions, base.opened?.ambiguousScore?.isConfidence);
      if (!sent || describeReading(sent.predictions, sent.isConfidence) !== wanted) {
        stop();
        return undefined;
      }
      const { sorted } = sent;
      const awaitOrder = () => (Atomics.wait(sorted!.isDone, 0, 0, LONGEST_WAIT) === "timed-out" ? undefined : sorted);
      if (sorted) knownOrders.set(scoresToSort(sent.predictions)!, awaitOrder);
      onProgress?.({ name: source.predictions.name, rows: sent.predictions.length });
      // Columns that nobody asks for must not keep the process alive.
      worker.unref();
      return unpackSide(sent, awaitUnread, source, task, base);
    },
    stop,
  };
}
