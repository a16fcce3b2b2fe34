export type ErrorCode =
  | "bad-argument"
  | "bad-settings"
  | "no-root"
  | "outside-root"
  | "denied"
  | "not-found"
  | "not-a-file"
  | "unreadable"
  | "binary"
  | "too-large"
  | "refused"
  | "unavailable";

/** A failure that the caller can act on. Its message is the cause, then the fix. */
export class SightlineError extends Error {
  override readonly name = "SightlineError";

  constructor(
    readonly code: ErrorCode,
    readonly problem: string,
    readonly mend: string,
  ) {
    super(`${problem}. ${mend}`);
  }

  /** The command and the engine are bundled apart, each with its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this method, and must keep the usual test
    if (this !== SightlineError) return super[Symbol.hasInstance](value);
    return value instanceof Error && value.name === "SightlineError";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** The result of a file system call, or undefined if the system refuses it, as for a missing or unreadable path. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCodeOf(error)) return undefined;
    throw error;
  }
}
