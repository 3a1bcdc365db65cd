import type { assistantOperations } from '#shared/api/assistant.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { Feature } from '../contract/feature.ts';
import { Answer } from './answer.ts';
import type { AnswerWriter } from './answer.ts';
import { budgetFor } from './prompt.ts';
import { completed, keyFor, savedProvider } from './provider.ts';
import type { Provider } from './provider.ts';
import { saveQuestion, threadFor } from './saving.ts';

const MOST_AT_ONCE = 4;
const MOST_REMEMBERED = 100;

export function assistantWriter(writer: AnswerWriter): Feature<typeof assistantOperations, 'writer'> {
  const { db, write } = writer;
  /** By conversation, the latest last. One that has ended holds no text, only how it ended. */
  const answers = new Map<string, Answer>();
  const closing = new AbortController();
  const stopAll = () => Promise.all(answers.values().map((answer) => answer.stop()));

  function makeRoom(chatId: string): void {
    if (answers.get(chatId)?.isUnderWay)
      throw new AfterwordError('conflict', 'The last question is still being answered.');
    if ([...answers.values()].filter(({ isUnderWay }) => isUnderWay).length >= MOST_AT_ONCE)
      throw new AfterwordError(
        'conflict',
        `${MOST_AT_ONCE} answers are under way. Wait for one, or stop it.`,
      );
    answers.delete(chatId);
    for (const [id, { isUnderWay }] of answers)
      if (!isUnderWay && answers.size > MOST_REMEMBERED) answers.delete(id);
  }

  return {
    handlers: {
      async 'assistant.ask'({ question, scope }, caller) {
        const thread = threadFor(db, scope);
        const provider = savedProvider.read(db);
        if (!provider) {
          const passages = await writer.callAs(caller)('assistant.passages', {
            scope: thread.scope,
            question,
          });
          return { chatId: null, passages };
        }
        const chatId = thread.chat.id;
        makeRoom(chatId);
        const saved = write(() => saveQuestion(db, thread, question));
        answers.set(chatId, new Answer(writer, provider, saved));
        return { chatId };
      },
      'assistant.follow': ({ chatId, after }) => answers.get(chatId)?.progressAfter(after) ?? null,
      'assistant.stop': ({ chatId }) => answers.get(chatId)?.stop(),
      async 'assistant.polish'(request) {
        const provider = savedProvider.read(db);
        if (!provider)
          throw new AfterwordError('not-found', 'No model is set up. Add one in Settings → Assistant.');
        const { polish } = await import('./polish.ts');
        return polish(provider, await writer.callAs('host')('digest.forModel', request), closing.signal);
      },

      async 'assistant.setProvider'({ provider }) {
        write(() => savedProvider.write(db, provider && completed(db, provider)));
        await stopAll();
      },
      async 'assistant.models'(endpoint) {
        const key = keyFor(db, endpoint);
        const { listModels } = await import('./model.ts');
        return listModels({ ...endpoint, key });
      },
      'assistant.test': (choice) => requireReply(completed(db, choice), closing.signal),
    },
    async stop() {
      closing.abort();
      await stopAll();
    },
  };
}

async function requireReply(provider: Provider, signal: AbortSignal): Promise<void> {
  const { wholeReply } = await import('./model.ts');
  const { text } = await wholeReply(provider, {
    instructions: 'This is a connection test.',
    messages: [{ role: 'user', content: 'Reply with OK.' }],
    answerTokens: budgetFor(provider.contextTokens, '', []).answerTokens,
    signal,
  });
  if (!text)
    throw new AfterwordError(
      'failed',
      'The model gave an empty reply. If it reasons first, set a larger context.',
    );
}
