// Up to release 1.1, opencode kept each session, message and part in a file of its own.
import fs from 'node:fs';
import path from 'node:path';
import { asObject, asString, asTime, parseObject } from '../reading/json.ts';
import { describeFile } from '../reading/session-files.ts';
import type { FileLayout } from '../reading/session-files.ts';
import type { SavedRecord, SavedSession } from './saved-session.ts';

export const layout: FileLayout = {
  folders: /^storage(?:\/session(?:\/[^/]+)?)?$/,
  sessionIdOf: (address) => /^storage\/session\/[^/]+\/([\w-]+)\.json$/.exec(address)?.[1],
};

export function rootOf(sessionFile: string): string {
  return path.resolve(sessionFile, '../../../..');
}

export function sessionInFiles(file: string, isCurrent: boolean): SavedSession {
  const session = parseObject(fs.readFileSync(file, 'utf8').trim());
  if (!session) throw new Error('it is not valid JSON');
  const storage = path.join(rootOf(file), 'storage');
  const folder = path.join(storage, 'message', path.basename(file, '.json'));
  // The clock in an id wraps round, so only the times give the order.
  const inOrder = recordsIn(folder).sort((a, b) => createdAt(a) - createdAt(b));
  const byId = new Map(inOrder.map(({ id, data }) => [id, data]));
  return {
    title: asString(session.title),
    folder: asString(session.directory),
    createdAt: asTime(asObject(session.time).created),
    isSubagent: Boolean(session.parentID),
    revert: asObject(session.revert),
    isCurrent,
    messageIds: [...byId.keys()],
    messageTimes: inOrder.map(createdAt),
    messages: (ids) =>
      ids
        .values()
        .map((id) => ({ id, data: byId.get(id), parts: recordsIn(path.join(storage, 'part', id)) })),
  };
}

function createdAt({ data }: SavedRecord): number {
  return asTime(asObject(data?.time).created) ?? 0;
}

/** By id. */
function recordsIn(folder: string): SavedRecord[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names
    .map((name) => path.join(folder, name))
    .filter((file) => file.endsWith('.json') && describeFile(file))
    .map((file) => ({
      id: path.basename(file, '.json'),
      data: parseObject(fs.readFileSync(file, 'utf8').trim()),
    }));
}
