import { operations } from '#shared/api/index.ts';
import type { Caller, Operation } from '#shared/api/operation.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { CheckedCall } from '../../platform/host/reader-pool.ts';
import { parseInput } from './input.ts';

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
  return { operation, call: { name, input: parseInput(operation.input, unchecked ?? {}), caller } };
}
