// Reads one side and sends it to the main thread. If anything here throws, the main thread reads the side itself.
import { parentPort, workerData } from "node:worker_threads";
import type { Plugin } from "@predgate/core";
import { descendingOrder, listDescribing } from "@predgate/core/internal";
import { packColumns } from "@predgate/readers/internal";
import { packageOfTask, SHIPPED, SHIPPED_TASKS } from "../plugins/shipped.js";
import { findTask } from "../plugins/task.js";
import type { Settings } from "../settings/schema.js";
import { readSide } from "../sides.js";
import { type Job, listBuffers, type Message, scoresToSort } from "./messages.js";

/** Unread columns are read on a guess, so only up to this many cells. */
const MOST_CELLS = 5e6;

function send(message: Message, moved: unknown = message): void {
  parentPort!.postMessage(message, listBuffers(moved));
}

/** A user's plugin is never loaded a second time, and it may hold the task, even one with a shipped name. */
async function loadShippedTask({ task = "", plugins = {} }: Settings): Promise<Plugin[]> {
  const hasOwnPlugin = Object.keys(plugins).some((name) => !SHIPPED.has(name));
  const load = hasOwnPlugin || plugins[packageOfTask(task)] === false ? undefined : SHIPPED_TASKS.get(task);
  const exported = (await load?.())?.default as Plugin | (() => Plugin) | undefined;
  return exported ? [typeof exported === "function" ? exported() : exported] : [];
}

const shared = (bytes: number): SharedArrayBuffer => new SharedArrayBuffer(bytes);

async function work({ source, readsUnread }: Job): Promise<void> {
  const task = findTask(source.settings, await loadShippedTask(source.settings));
  const workspace = { directory: "", onProgress: (progress: { name: string; rows: number }) => send({ progress }) };
  const { predictions, more, opened } = await readSide(source, workspace, task);
  if (opened?.scoreGap) throw opened.scoreGap;
  const isConfidence = opened?.ambiguousScore?.isConfidence ?? false;
  const scores = scoresToSort(predictions)?.slice();
  const sorted = scores && {
    order: new Int32Array(shared(4 * scores.length)),
    ends: new Uint8Array(shared(scores.length)),
    isDone: new Int32Array(shared(4)),
  };
  // The rows of the files are copied, not moved, since reading more columns needs them here too.
  send({ side: { predictions, more: packColumns(more!), isConfidence, sorted } }, predictions);
  if (sorted) {
    const { order, ends } = descendingOrder(scores);
    sorted.order.set(order);
    sorted.ends.set(ends);
    Atomics.store(sorted.isDone, 0, 1);
    Atomics.notify(sorted.isDone, 0);
  }

  const unread = listDescribing(more!);
  if (readsUnread && unread.length * predictions.length <= MOST_CELLS) send({ unread: await more!.read(unread) });
}

void work(workerData);
