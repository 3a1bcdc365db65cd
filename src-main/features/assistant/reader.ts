import type { assistantOperations } from '#shared/api/assistant.ts';
import { chatSummary, findChat, selectChats } from '../../archive/chats/rows.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { readConversation, turnsInScope } from './conversation.ts';
import { providerSummary } from './provider.ts';
import { bestPassages, gather, readAround } from './retrieval.ts';

export function assistantReader({ db }: Reader): Feature<typeof assistantOperations, 'reader'> {
  return {
    handlers: {
      'assistant.conversation'({ chatId }) {
        const { key } = findChat(db, chatId);
        return chatSummary(db, key).source === 'assistant' ? readConversation(db, key) : null;
      },
      'assistant.recent': () =>
        selectChats(db, "WHERE source = 'assistant' AND NOT archived ORDER BY updated_at DESC LIMIT 6"),
      'assistant.passages': ({ scope, question }) => bestPassages(db, scope, question),
      'assistant.earlierTurns': ({ chatId }) => turnsInScope(db, findChat(db, chatId).key),
      'assistant.search': (request) => gather(db, request),
      'assistant.read': (request) => readAround(db, request),
      'assistant.model': () => providerSummary(db)?.model ?? null,
      'assistant.provider': () => providerSummary(db),
    },
  };
}
