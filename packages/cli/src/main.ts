#!/usr/bin/env node
import { messageOf, quote } from "@predgate/core";
import { cannotWrite, printError } from "./output.js";
import { run } from "./program.js";

let exitCode: number | undefined;
let failure = "predgate was stopped before it had a verdict. Check each plugin.";

function stop(message: string): never {
  exitCode = undefined;
  failure = message;
  process.exit();
}

// A plugin that ends the process, or waits for ever, must not turn the check green.
process.on("exit", () => {
  if (exitCode === undefined) printError(process, failure);
  process.exitCode = exitCode ?? 2;
});

process.on("uncaughtException", (error) => {
  stop(`predgate was stopped before it had a verdict: ${quote(messageOf(error), 400)}. Check each plugin.`);
});

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, closes the pipe. That leaves the verdict as it is.
  if (error.code !== "EPIPE") stop(cannotWrite("to standard output", error, "Check where it is sent."));
});

// A failure of standard error has nowhere to be reported, and leaves the verdict as it is.
process.stderr.on("error", () => {});

// Not a top-level await: if a plugin never settles, Node 24 would print its own warning beside the error.
// A rejection reaches the handler for uncaught exceptions above.
void run(process.argv.slice(2), process).then((code) => {
  exitCode = code;
});
