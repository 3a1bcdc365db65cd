// For an agent that loads every file in a folder, so that ours can be a file of its own.
import { cannotEdit } from './draft.ts';
import type { Draft } from './draft.ts';
import { RELAY_NAME } from './entries.ts';

/** The text must name the relay, by which the file is known for ours. */
export function writeOwnFile(draft: Draft, file: string, text: string): void {
  const before = draft.read(file);
  if (before.trim() && !before.includes(RELAY_NAME))
    throw cannotEdit(file, 'is a file of your own; rename or remove it first');
  if (before !== text) draft.write(file, text);
}

export function removeOwnFile(draft: Draft, file: string): void {
  if (draft.read(file).includes(RELAY_NAME)) draft.write(file, '');
}
