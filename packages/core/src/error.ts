/** Bad input or settings. Its message names the place and the fix, and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly file: string | undefined;
  readonly line: number | undefined;

  /** `place` is for annotations; the message must name it too. */
  constructor(message: string, place: { file?: string; line?: number } = {}) {
    super(message);
    this.file = place.file;
    this.line = place.line;
  }
}

/** Use this in place of `instanceof`, which fails when a plugin brings its own copy of this package. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === "InputError";
}

/** For a `catch` around a try that may fail: bad input gives nothing, and any other error is thrown on. */
export function ignoreBadInput(error: unknown): undefined {
  if (!isInputError(error)) throw error;
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
