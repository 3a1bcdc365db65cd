import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { create } from 'zustand';
import type { Input } from '#shared/api/index.ts';
import { call } from '../client/client.ts';
import { queryOf } from '../client/operations.ts';

/** As many as the host runs at once. More would only queue up ahead of what is typed next. */
const MOST_UNDER_WAY = 3;

// The query cache cannot tell: it forgets a search that nobody waits for, and the host goes on with it.
const useUnderWay = create(() => 0);

function find(input: Input<'search.find'>) {
  useUnderWay.setState((searches) => searches + 1);
  return call('search.find', input).finally(() => useUnderWay.setState((searches) => searches - 1));
}

/** The results for what is being typed. Until they have come, the last ones stay and `isSettled` is false. */
export function useFound({ query, ...options }: Input<'search.find'>) {
  const hasRoom = useUnderWay((searches) => searches < MOST_UNDER_WAY);
  const [sent, setSent] = useState(query);
  if (sent !== query && hasRoom) setSent(query);

  const input = { query: sent, ...options };
  const enabled = sent.trim() !== '';
  const found = useQuery({
    ...queryOf('search.find', input),
    queryFn: () => find(input),
    enabled,
    ...(enabled && { placeholderData: keepPreviousData }),
  });
  return { found, isSettled: sent === query && !found.isPending && !found.isPlaceholderData };
}
