import path from 'node:path';
import { InvalidArgumentError } from 'commander';

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(value);
}

/** `.` and `./web` are folders. Anything else may be a name, which can hold a slash. */
export function projectOrFolder(value: string): string {
  return /^\.\.?(?:[\\/]|$)/.test(value) ? path.resolve(value) : value;
}
