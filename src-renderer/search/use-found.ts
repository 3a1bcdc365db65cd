import { useIsFetching } from '@tanstack/react-query';
import { useState } from 'react';
import type { Input } from '#shared/api/index.ts';
import { useOperation } from '../client/operations.ts';

/** As many as the host runs at once. More would only queue up ahead of what is typed next. */
const MOST_UNDER_WAY = 3;

/** The results for what is being typed. Until they have come, the last ones stay and `isSettled` is false. */
export function useFound({ query, ...options }: Input<'search.find'>) {
  const underWay = useIsFetching({ queryKey: ['search.find'] });
  const [sent, setSent] = useState(query);
  if (sent !== query && underWay < MOST_UNDER_WAY) setSent(query);

  const enabled = sent.trim() !== '';
  const found = useOperation('search.find', { query: sent, ...options }, { enabled, keepPrevious: enabled });
  return { found, isSettled: sent === query && !found.isPending && !found.isPlaceholderData };
}
