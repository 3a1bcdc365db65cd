// The offer that comes with every erasure: to remove the sessions that `continue` wrote with that text.
import { Option } from 'commander';
import type { WrittenFile } from '#shared/api/handoff.ts';
import type { Input } from '#shared/api/index.ts';
import { count } from '#shared/text.ts';
import { WENT_ON } from '#shared/written-files.ts';
import { call } from '../core.ts';
import { askYesOrNo, tell } from '../terminal.ts';

export interface WrittenFileOptions {
  yes?: boolean;
  removeWritten?: 'unused' | 'all';
}

export function removeWrittenOption(): Option {
  return new Option(
    '--remove-written [which]',
    'also remove the sessions that `continue` wrote with it: those that you have not gone on in, or all',
  )
    .choices(['unused', 'all'])
    .preset('unused');
}

/** Runs an erasure. The files are found before it, while its text is still known, and removed only once it has held. */
export async function withWrittenFiles<Result>(
  query: Input<'handoff.writtenFiles'>,
  options: WrittenFileOptions,
  erase: () => Promise<Result>,
): Promise<Result> {
  // Bad input is for the erasure to refuse, and nothing else may stand in its way.
  const files = await call('handoff.writtenFiles', query).catch(() => undefined);
  const result = await erase();
  if (files) await offer(files, options);
  else tell('Afterword could not look through the sessions that `continue` wrote.');
  return result;
}

async function offer(files: WrittenFile[], options: WrittenFileOptions): Promise<void> {
  const chosen: WrittenFile[] = [];
  for (const file of files) if (await isChosen(file, options)) chosen.push(file);

  const left = files.filter((file) => !chosen.includes(file));
  if (left.length > 0) {
    const lines = left.map(({ path, wentOn }) => `  ${path}${wentOn ? ' (you went on in it)' : ''}`);
    tell(`It is still in ${count(left.length, 'session')} that Afterword wrote:\n${lines.join('\n')}`);
    tell('Remove those files yourself. Another time, add --remove-written.');
  }
  if (chosen.length === 0) return;
  const { removed, kept } = await call('handoff.removeWritten', { files: chosen });
  for (const path of removed) tell(`Removed ${path}`);
  for (const { path, cause } of kept) tell(`${path} was not removed. ${cause}`);
  if (kept.length > 0) process.exitCode = 1;
}

async function isChosen({ path, wentOn }: WrittenFile, { yes, removeWritten }: WrittenFileOptions) {
  if (removeWritten) return removeWritten === 'all' || !wentOn;
  if (yes || !process.stdin.isTTY) return false;
  return askYesOrNo(`Afterword wrote it into ${path}. ${wentOn ? `${WENT_ON} ` : ''}Remove that file?`);
}
