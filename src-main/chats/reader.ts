import type { chatOperations } from '#shared/api/chats.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { findChat, selectChats, wholeChat } from './rows.ts';

export function chatReader({ db }: Reader): Feature<typeof chatOperations, 'reader'> {
  const rowsIn = (table: string) => db.value<number>(`SELECT count(*) FROM ${table}`) ?? 0;
  return {
    handlers: {
      'chats.totals': () => ({ chats: rowsIn('chats'), messages: rowsIn('messages') }),
      'chats.list': ({ offset, limit }) =>
        selectChats(db, 'ORDER BY updated_at DESC, key DESC LIMIT ? OFFSET ?', limit, offset),
      'chats.get': ({ chat }) => wholeChat(db, findChat(db, chat).key),
    },
  };
}
