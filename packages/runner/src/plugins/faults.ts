// Checks on what a plugin hands back, and the error that names the plugin.
import { type Finding, InputError, isInputError, messageOf, quote } from "@predgate/core";
import type * as z from "zod/mini";
import { validate } from "../problems.js";
import { findingsSchema } from "./shapes.js";

/** Anything that went wrong in a plugin, under its name. `during` completes "failed …". */
export function pluginError(name: string, error: unknown, during: string): InputError {
  if (isInputError(error)) return new InputError(`Plugin ${quote(name)}: ${error.message}`, error);
  return new InputError(`Plugin ${quote(name)} failed ${during}: ${quote(messageOf(error), 400)}.`);
}

export function refuseAsync<T>(result: T, functionName: string): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => undefined);
  throw new TypeError(`${functionName} must not be async`);
}

/** Gives back the value itself, not the schema's copy, so that its methods keep their `this`. */
export function checkShape<T>(schema: z.ZodMiniType, value: T, whole: string): T {
  validate(schema, refuseAsync(value, "it"), whole, "Its task is malformed. ");
  return value;
}

/** A plugin's findings as plain JSON, with only the fields that a finding has. */
export function checkFindings(returned: unknown, functionName: string): Finding[] {
  const findings = JSON.parse(JSON.stringify(returned ?? []));
  return validate(findingsSchema, findings, `What ${quote(functionName)} returns`, "A finding is malformed. ");
}
