import fs from 'node:fs';
import { AfterwordError } from '#shared/errors.ts';
import { fileError } from '../../platform/files/errors.ts';

const LARGEST_MB = 4;

/** Undefined for a file that is not there. */
export function linesOfFile(file: string): string[] | undefined {
  const refuse = (why: string) => new AfterwordError('invalid-input', `${file} ${why}.`);
  let text: string;
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw refuse('is not a file');
    if (stats.size > LARGEST_MB * 2 ** 20) throw refuse(`is larger than ${LARGEST_MB} MB`);
    text = fs.readFileSync(file, 'utf8');
  } catch (error) {
    throw error instanceof AfterwordError ? error : fileError('read', file, error);
  }
  if (text.includes('\0')) throw refuse('is not text');
  return text ? text.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/) : [];
}
