export type ErrorCode =
  | 'invalid-input'
  | 'not-found'
  | 'conflict'
  | 'forbidden'
  | 'locked'
  | 'read-only'
  | 'wrong-key'
  | 'damaged'
  | 'newer-format'
  | 'unavailable'
  | 'failed';

/** An expected failure. Its message tells a person the cause and what to do next. */
export class AfterwordError extends Error {
  override name = 'AfterwordError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of one of our errors, or of a system or SQLite error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
