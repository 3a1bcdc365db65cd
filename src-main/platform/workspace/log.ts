import fs from 'node:fs';
import { codeOf } from '#shared/errors.ts';
import { workspacePaths } from './paths.ts';

const LARGEST_LOG_BYTES = 1_000_000;

/** Records where an error came from. Its message is left out, because it may quote a chat or a key. */
export function logFailure(during: string, error: unknown): void {
  const { log } = workspacePaths();
  const frames = error instanceof Error ? error.stack?.replace(error.message, '').match(/^ +at .+$/gm) : null;
  const kind = codeOf(error) ?? (error instanceof Error ? error.name : typeof error);
  try {
    const full = (fs.statSync(log, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG_BYTES;
    const entry = [`${new Date().toISOString()} ${during}: ${kind}`, ...(frames ?? []), ''].join('\n');
    fs.writeFileSync(log, entry, { flag: full ? 'w' : 'a', mode: 0o600 });
  } catch {
    // A full disk is one of the failures that we log.
  }
}
