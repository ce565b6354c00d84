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

/** Runs part of a plugin. `what` names that part in an error, and `given` are its arguments. */
export type Attempt = <T>(what: string, work: () => T, given?: unknown[]) => T;

/** The names of an object's members, those of its class included. */
function memberNames(object: object | null): string[] {
  if (object === null || object === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(object).filter((name) => name !== "constructor");
  return [...own, ...memberNames(Object.getPrototypeOf(object))];
}

/** Copies every member, so that no part of the contract can be lost on the way. Each function runs as an attempt. */
export function guardMembers<T extends object>(object: T, attempt: Attempt): T {
  const present = memberNames(object).filter((name) => object[name as keyof T] !== undefined);
  const guarded = present.map((name) => {
    const member: unknown = object[name as keyof T];
    if (typeof member !== "function") return [name, member];
    return [name, (...given: unknown[]) => attempt(name, () => member.apply(object, given), given)];
  });
  return Object.fromEntries(guarded);
}
