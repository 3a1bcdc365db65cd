import { useState } from 'react';
import type { Input } from '#shared/api/index.ts';
import type { Hit, Passage } from '#shared/api/search.ts';
import { useOperation } from '../client/operations.ts';
import { useFound } from './use-found.ts';

export type Order = NonNullable<Input<'search.find'>['order']>;

/** A chat or note with its best passage, or one of the other passages of the chat that is expanded. */
export interface Row {
  id: string;
  hit: Hit;
  passage: Passage;
  isOther: boolean;
}

interface View {
  limit: number;
  /** A chat's id. */
  expanded?: string | undefined;
  /** A row's id. It follows its row when new turns reorder the list. */
  cursor?: string;
}

const FIRST_LIMIT = 25;
const LIMIT = 10_000;
const MOST_PASSAGES = 200;

/** The rows for a query, and the reader's place among them, which each new query starts afresh. */
export function useResults(query: string, order: Order) {
  const question = `${order} ${query}`;
  const [stored, store] = useState<View & { question?: string }>({ limit: FIRST_LIMIT });
  const view: View = stored.question === question ? stored : { limit: FIRST_LIMIT };
  const change = (changes: Partial<View>) => store({ ...view, ...changes, question });

  const { found: results, isSettled } = useFound({ query, order, limit: view.limit });
  const passages = useOperation(
    'search.passages',
    { query, chat: view.expanded ?? '', limit: MOST_PASSAGES },
    { enabled: view.expanded !== undefined },
  );
  const rows = (results.data?.hits ?? []).flatMap((hit): Row[] => [
    { id: hit.chatId, hit, passage: hit, isOther: false },
    ...(hit.chatId === view.expanded ? (passages.data ?? []) : [])
      .filter(({ messageId }) => messageId !== hit.messageId)
      .map((passage) => ({ id: `${hit.chatId} ${passage.messageId}`, hit, passage, isOther: true })),
  ]);

  return {
    question,
    query: results,
    isSettled,
    rows,
    cursor: Math.max(
      0,
      rows.findIndex(({ id }) => id === view.cursor),
    ),
    expanded: view.expanded,
    moveTo: ({ id }: Row) => change({ cursor: id }),
    toggle: ({ chatId }: Hit) =>
      change({ cursor: chatId, expanded: view.expanded === chatId ? undefined : chatId }),
    loadMore() {
      const hasMore = view.limit < Math.min(LIMIT, results.data?.total ?? 0);
      if (hasMore && isSettled) change({ limit: Math.min(LIMIT, view.limit * 3) });
    },
  };
}

export type Results = ReturnType<typeof useResults>;
