import fs from 'node:fs';
import path from 'node:path';
import { lostId } from '../../text/messages/lost-ids.ts';
import type { SessionPlan } from '../json-lines/format.ts';
import { readingJsonLines } from '../json-lines/store.ts';
import { idsInHeads } from '../reading/headed-files.ts';
import { SessionFiles, sizeOf } from '../reading/session-files.ts';
import type { Session, SessionStore } from '../sessions.ts';
import { piFormat } from './entries.ts';
import type { Entry } from './entries.ts';
import { folderOf, originsOf, parentOf } from './folders.ts';
import { PiReader } from './reader.ts';
import type { PiState } from './reader.ts';
import { piTraces } from './traces.ts';

/** A root is pi's own folder, or one that `--session-dir` names. */
export const SESSION_FOLDERS = /^(?:sessions(?:\/[^/]+)?|--[^/]*--)$/;
const SESSION_FILE = /^(?:sessions\/(?:[^/]+\/)?[^/.]|(?:--[^/]*--\/)?\d{4}-[\d-]+T[\d-]+Z_)[^/]*\.jsonl$/i;
const ID_IN_HEADER = /^\s*\{(?=[^\n]*"type":\s*"session")[^\n]*?"id":\s*"([\w.-]+)"/;
const RANDOM_UUID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f-]{17}$/i;

export function openStore(roots: string[]): SessionStore {
  const idInHeader = idsInHeads(ID_IN_HEADER);
  const idOf = (file: string) => idInHeader(file) ?? idInName(file);
  const files = new SessionFiles(
    {
      folders: SESSION_FOLDERS,
      sessionIdOf: (address, file) => (SESSION_FILE.test(address) ? idOf(file) : undefined),
    },
    roots,
  );

  async function planFor({ paths }: Session): Promise<SessionPlan<Entry, PiState>> {
    // Of several copies, the longest is the one that went on.
    const file = paths.toSorted((a, b) => sizeOf(a) - sizeOf(b)).at(-1) ?? '';
    const context = {
      folder: await folderOf(file),
      origins: await originsOf(file),
      idOfParent: (written: string) => idOf(parentOf(file, written)),
    };
    return {
      sessionId: idOf(file),
      format: piFormat,
      traces: piTraces,
      parts: [{ path: file }],
      createReader: (transcript, { resumed }) => new PiReader(transcript, context, resumed),
    };
  }

  return { list: (changed) => files.list(changed), ...readingJsonLines(planFor) };
}

/** Old releases put another id in the name than in the header, and always a random UUID. */
function idInName(file: string): string {
  const id = path.parse(file).name.replace(/^[\d-]+T[\d-]+Z_/, '');
  return RANDOM_UUID.test(id) && fs.existsSync(file) ? lostId(id, 'any') : id;
}
