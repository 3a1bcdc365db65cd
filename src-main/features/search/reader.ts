import type { Hit, Passage, searchOperations } from '#shared/api/search.ts';
import { findChat } from '../../archive/chats/rows.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import type { FoundPassage } from './passages.ts';
import { relatedChats } from './related.ts';
import { search } from './search.ts';
import type { Found } from './search.ts';

export function searchReader({ db }: Reader): Feature<typeof searchOperations, 'reader'> {
  return {
    handlers: {
      'search.find'(request) {
        const { found, ...rest } = search(db, request);
        return { hits: found.map((each) => hitOf(each)), ...rest };
      },
      'search.related': ({ chat, limit }) => relatedChats(db, findChat(db, chat).key, limit),
      'search.check': () => db.checkWords(),
      'search.passages'({ chat, limit, ...question }) {
        const { found } = search(db, {
          ...question,
          scope: { chats: [['key = ?', findChat(db, chat).key]], notes: false },
          limit: 1,
          passages: limit,
        });
        return found.flatMap(({ passages }) => passages.map(passageOf));
      },
    },
  };
}

export function hitOf({ chat, note, matches, titleHighlights, passages }: Found, passage = passages[0]): Hit {
  const { id, source, project, folder } = chat ?? note;
  return {
    chatId: id,
    sessionId: chat?.sessionId ?? null,
    title: chat ? chat.title : note.name,
    ...passageOf(passage),
    source,
    project,
    folder,
    matches,
    titleHighlights,
  };
}

function passageOf({
  messageId,
  snippet,
  highlights,
  role,
  at,
  undone,
  workedNext,
  byMeaning,
}: FoundPassage): Passage {
  return { messageId, snippet, highlights, role, at, undone, workedNext, byMeaning };
}
