import path from 'node:path';
import { bytesAt } from '../reading/chunks.ts';
import { describeFile } from '../reading/session-files.ts';

const NOTE = /<pasted_content file="[^"\n]*[\\/](paste-[\w-]+\.txt)"[^<>\n]*\/>/g;
/** More than the longest chat that is given as a prompt. */
const MOST_BYTES = 8 * 1024 * 1024;

/** A paste of more than 20 KB goes to a file beside the events, and the prompt only names that. A fork has a copy. */
export function withPastes(prompt: string, events: string): { text: string; isPartial: boolean } {
  let isPartial = false;
  const text = prompt.replace(NOTE, (note, name: string) => {
    const file = describeFile(path.join(events, '../files', name));
    isPartial ||= !file;
    return file ? bytesAt(file.path, 0, Math.min(file.size, MOST_BYTES)).toString() : note;
  });
  return { text, isPartial };
}

/** Whether a tool call reads such a file. What it gives back is in the prompt, where it can be unticked or erased. */
export function readsPaste(input: unknown): boolean {
  return /\bfiles(?:\/|\\\\)paste-[\w-]+\.txt/.test(JSON.stringify(input ?? ''));
}
