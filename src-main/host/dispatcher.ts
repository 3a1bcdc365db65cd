import { z } from 'zod';
import { operations } from '#shared/api/index.ts';
import type { Caller, Operation } from '#shared/api/operation.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { CheckedCall } from './feature.ts';

const table = new Map<string, Operation>(Object.entries(operations));

/** Every call from every door passes here: the operation exists, this caller may use it, the input is valid. */
export function check(
  caller: Caller,
  name: string,
  unchecked: unknown,
): { operation: Operation; call: CheckedCall } {
  const operation = table.get(name);
  if (!operation)
    throw new AfterwordError(
      'not-found',
      `There is no operation named ${name}. If Afterword was just updated, restart it.`,
    );
  if (caller !== 'host' && !operation.callers.includes(caller)) {
    throw new AfterwordError('forbidden', `The ${caller} may not use ${name}.`);
  }
  const input = operation.input.safeParse(unchecked ?? {});
  if (!input.success) throw new AfterwordError('invalid-input', input.error.issues.map(describe).join('; '));
  return { operation, call: { name, input: input.data, caller } };
}

function describe({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message;
}
