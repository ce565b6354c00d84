// A version against the last good one.
import { isInputError } from "@predgate/core";
import {
  isUnchanged,
  type Prepared,
  prepare,
  prepareComparison,
  type Rows,
  trueClasses,
} from "@predgate/core/internal";
import { plan, type Version } from "@predgate/runner/internal";
import { type Measurement, withoutChanges } from "../chain.js";
import { measureStep } from "./measure.js";

export interface Paired {
  prepared: Prepared;
  measured: Measurement;
  /** Whether both versions hold the same rows and outputs. */
  isSame: boolean;
}

/** The version's rows, under the rules that its columns allow. */
export async function prepareAlone(version: Version) {
  const { head, options } = await plan(version, version);
  return { prepared: prepare(null, head, options), options };
}

async function measureAlone(version: Version): Promise<Paired> {
  const { prepared, options } = await prepareAlone(version);
  return { prepared, measured: measureStep(prepared, options), isSame: false };
}

/** Whether a class of the older truth is gone, as after a rename or a merge. */
function losesClass({ whole }: Prepared): boolean {
  const classesOf = (head: Rows[]) => trueClasses({ ...whole, head, base: null, memo: new Map() });
  const kept = new Set(classesOf(whole.head));
  return classesOf(whole.base!).some((label) => !kept.has(label));
}

async function measureBoth(last: Version, version: Version): Promise<Paired> {
  const { base, head, options } = await plan(last, version);
  const underNewTruth = prepareComparison(base, head, options);
  const { asSaved } = underNewTruth;
  // The older model answers in the old names. By the new ones it would be wrong, and the renaming would count as a gain.
  const prepared = asSaved && losesClass(asSaved) ? asSaved : underNewTruth;
  const paired = {
    prepared,
    measured: measureStep(prepared, options),
    isSame: isUnchanged((prepared.asSaved ?? prepared).pairing!),
  };
  if (last.gaps.length === version.gaps.length) return paired;

  // A measure that this version is the first to have has a value, though it has no change.
  const { about, values, metrics } = (await measureAlone(version)).measured;
  return {
    ...paired,
    measured: { ...paired.measured, about, values, metrics: { ...metrics, ...paired.measured.metrics } },
  };
}

/** It throws an `InputError` if the version is of no use even alone. One that only does not fit `last` starts afresh. */
export async function pairVersions(last: Version | null, version: Version): Promise<Paired> {
  if (!last) return measureAlone(version);
  try {
    return await measureBoth(last, version);
  } catch (error) {
    if (!isInputError(error)) throw error;
    const alone = await measureAlone(version);
    return { ...alone, measured: { ...withoutChanges(alone.measured, error.message), testSet: "changed" } };
  }
}
