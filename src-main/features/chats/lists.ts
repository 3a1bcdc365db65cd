import type { z } from 'zod';
import type { ChatFilter, chatOperations } from '#shared/api/chats.ts';
import type { Output } from '#shared/api/index.ts';
import { startOfDay } from '#shared/days.ts';
import { numbers } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { filtered, IS_ACTIVE, IS_IN_FOLDER, keysInFolder } from './filters.ts';
import { asShown, chatRow, folding, idsOf, summariesOf } from './folding.ts';
import type { Folded } from './folding.ts';

type Range = Record<'offset' | 'limit', number>;
type ListRequest = z.output<(typeof chatOperations)['chats.list']['input']>;

/** Every chat that matches, archived and unattended ones too. */
export function listAll(db: ReadDb, request: ListRequest): Output<'chats.list'> {
  const { source, folder, since, until, folded, offset, limit } = request;
  const conditions = [
    'TRUE',
    source && 'source = :source',
    folder && IS_IN_FOLDER,
    (since ?? until) && IS_ACTIVE,
  ];
  const keys = numbers(
    db,
    `SELECT key AS n FROM chats WHERE ${conditions.filter(Boolean).join(' AND ')} ORDER BY updated_at DESC, key DESC`,
    {
      source,
      inFolder: keysInFolder(db, folder, folded),
      first: since ? startOfDay(since).getTime() : -Infinity,
      last: until ? startOfDay(until, 1).getTime() - 1 : Infinity,
    },
  );
  if (!folded) return summariesOf(db, keys.slice(offset, offset + limit));

  const { rows, forksUnder } = folding(db)(keys);
  const inRange = new Set(rows.slice(offset, offset + limit));
  const shown = [...inRange].flatMap((row) => [row, ...forksUnder(row)]);
  return summariesOf(db, shown).map((chat, index) => {
    const key = shown[index] as number;
    return { ...asShown(db, key, chat), ...(!inRange.has(key) && { isUnderParent: true }) };
  });
}

/** The list for a filter, newest first. A row is as new as the newest fork under it. */
export function newestFirst(db: ReadDb, filter: ChatFilter): Folded {
  const { from, values } = filtered(db, filter);
  return folding(db)(
    numbers(db, `SELECT key AS n ${from} ORDER BY updated_at DESC, started_at DESC`, values),
  );
}

function rangeOf({ rows, isPinned }: Folded, { offset, limit }: Range): number[] {
  return [...rows.filter(isPinned), ...rows.filter((row) => !isPinned(row))].slice(offset, offset + limit);
}

export function listPage(db: ReadDb, filter: ChatFilter, range: Range): Output<'chats.page'> {
  const list = newestFirst(db, filter);
  const chats = rangeOf(list, range).map((row) => chatRow(db, list, row));
  return { total: list.rows.length, withForks: list.chats, offset: range.offset, chats };
}

export function listIds(db: ReadDb, filter: ChatFilter, range: Range): string[] {
  return idsOf(db, rangeOf(newestFirst(db, filter), range));
}
