import { z } from 'zod';
import { AfterwordError } from '#shared/errors.ts';

export function parseInput(schema: z.ZodType, unchecked: unknown): unknown {
  const { success, data, error } = schema.safeParse(unchecked, { error: outOfBounds });
  if (!success) throw new AfterwordError('invalid-input', error.issues.map(describe).join(' '));
  return data;
}

/** The mistakes that people make. The others are a program's, and zod words those well enough. */
function outOfBounds(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return undefined;
  const field = issue.path?.at(-1);
  if (typeof field !== 'string') return undefined;
  const [side, bound] = issue.code === 'too_small' ? ['least', issue.minimum] : ['most', issue.maximum];
  const limit = `at ${side} ${bound.toLocaleString('en')}`;
  if (issue.origin === 'string')
    return side === 'least' && bound === 1
      ? `The ${field} must not be empty.`
      : `The ${field} must have ${limit} characters.`;
  return issue.origin === 'number' && issue.inclusive ? `“${field}” must be ${limit}.` : undefined;
}

/** A whole sentence was written for people, and needs no field name. */
function describe({ path, message }: z.core.$ZodIssue): string {
  if (message.endsWith('.')) return message;
  return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}.` : `${message}.`;
}
