import path from 'node:path';
import { recordsOfFile } from '../json-lines/records.ts';
import { headOf } from '../reading/headed-files.ts';
import { parentBeside } from '../reading/origins.ts';
import type { Fork } from '../reading/origins.ts';
import { geminiFormat } from './records.ts';

const TIME_IN_NAME = /^session-([\d-]+T\d+)-(\d+)-.*/;

/** Below the root, a session's path is `PROJECT/chats/NAME`. Any other file can be forked too. */
export function parentOf(file: string, written: string): string {
  return parentBeside(file, written, /[\\/]chats[\\/][^\\/]+$/.test(written) ? 3 : 1);
}

/** A fork's notice comes directly after its header. */
export function forkIn(file: string): Fork | undefined {
  for (const json of /\.jsonl$/i.test(file) ? recordsOfFile(file).take(2) : []) {
    const record = geminiFormat.classify(json);
    if (record.kind === 'notice' && record.importedFrom && record.at)
      return { parent: parentOf(file, record.importedFrom), at: record.at };
  }
  return undefined;
}

/** Where the notice is torn away with the header, a fork still shows by a message that is older than its name. */
export function mayBeFork(file: string): boolean {
  const head = headOf(file);
  const began = Date.parse(path.basename(file).replace(TIME_IN_NAME, '$1:$2Z'));
  const firstSaid = Date.parse(/"timestamp":\s*"([^"]+)"/.exec(head)?.[1] ?? '');
  return head.includes('"import-') || !(firstSaid >= began);
}
