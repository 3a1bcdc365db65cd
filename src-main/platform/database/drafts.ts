import fs from 'node:fs';
import path from 'node:path';
import { flushFolder } from '../files/flush-folder.ts';
import { renameSync } from '../files/rename.ts';

// A database is replaced by writing a draft beside it. Renaming the draft to "ready" commits that: from then on
// whoever comes next finishes the job, as the old file and its log cannot go in one step.

export const draftOf = (file: string) => file.replace(/\.db$/, '.draft.db');
const readyOf = (file: string) => file.replace(/\.db$/, '.ready.db');

/** The file and those that SQLite keeps beside it, the log first. */
export function filesOfDatabase(file: string): string[] {
  return [`${file}-wal`, `${file}-shm`, `${file}-journal`, file];
}

export function removeDatabase(file: string): void {
  for (const each of filesOfDatabase(file)) fs.rmSync(each, { force: true });
}

/** Our own connections must be closed. Another program that reads keeps the old file, which then has no name. */
export function replaceWithDraft(file: string): void {
  renameSync(draftOf(file), readyOf(file));
  flushFolder(path.dirname(file));
  try {
    fs.rmSync(`${file}-wal`, { force: true });
  } catch (error) {
    // Windows refuses while another program has it open. Nothing has changed yet.
    renameSync(readyOf(file), draftOf(file));
    throw error;
  }
  finishReplacing(file);
}

/** Call it before opening the file: it completes, or clears away, what a crash left. */
export function settleDrafts(file: string): void {
  if (fs.existsSync(readyOf(file))) finishReplacing(file);
  removeDatabase(draftOf(file));
}

function finishReplacing(file: string): void {
  for (const each of filesOfDatabase(file)) if (each !== file) fs.rmSync(each, { force: true });
  flushFolder(path.dirname(file));
  renameSync(readyOf(file), file);
  flushFolder(path.dirname(file));
}
