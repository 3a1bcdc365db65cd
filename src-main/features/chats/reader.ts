import type { chatOperations } from '#shared/api/chats.ts';
import { madeIn } from '../../archive/chats/made.ts';
import { findChat, wholeChat } from '../../archive/chats/rows.ts';
import { untilChanged } from '../../platform/database/until-changed.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { facets } from './counts.ts';
import { foldedWith, idsOf } from './folding.ts';
import { listAll, listIds, listPage } from './lists.ts';
import { activityByDay, recentWork, yearTotals } from './overview.ts';
import { messagesByKey, openChat, readerView } from './reading.ts';

// The app asks for them while its window opens, so that the page need not wait.
const knownFacets = untilChanged(facets);

export function chatReader({ db }: Reader): Feature<Omit<typeof chatOperations, 'chats.find'>, 'reader'> {
  const rowsIn = (table: string) => db.value<number>(`SELECT count(*) FROM ${table}`) ?? 0;
  return {
    handlers: {
      'chats.totals': () => ({ chats: rowsIn('chats'), messages: rowsIn('messages') }),
      'chats.list': (request) => listAll(db, request),
      'chats.page': ({ filter, ...range }) => listPage(db, filter, range),
      'chats.ids': ({ filter, ...range }) => listIds(db, filter, range),
      'chats.foldedWith'({ chats }) {
        const { earlier, later, forks } = foldedWith(
          db,
          chats.map((chat) => findChat(db, chat).key),
        );
        return { earlier: idsOf(db, earlier), later: idsOf(db, later), forks: idsOf(db, forks) };
      },
      'chats.facets': () => knownFacets(db),
      'chats.overview': ({ filter }) => ({
        ...yearTotals(db, filter),
        days: activityByDay(db, filter),
        recent: recentWork(db, filter),
      }),
      'chats.open': ({ chat, message }) => openChat(db, findChat(db, chat).key, message),
      'chats.made': ({ chat }) => madeIn(db, findChat(db, chat).key),
      'chats.messages': ({ chat, keys }) => messagesByKey(db, findChat(db, chat).key, keys),
      'chats.view': () => readerView.read(db),
      'chats.get': ({ chat }) => wholeChat(db, findChat(db, chat).key),
    },
  };
}
