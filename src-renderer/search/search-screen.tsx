import { Pencil, SearchX } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { SearchResults } from '#shared/api/search.ts';
import { count } from '#shared/text.ts';
import { navigate } from '../frame/navigation.ts';
import { MeaningOffer } from '../meaning/meaning-offer.tsx';
import { Button } from '../ui/button.tsx';
import { RadioGroup } from '../ui/choices.tsx';
import { Page } from '../ui/layout.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { FilterChips } from './filter-chips.tsx';
import { editorsQuery } from './filter-terms.ts';
import { ResultList } from './result-list.tsx';
import { SearchField } from './search-field.tsx';
import { SearchTips } from './search-tips.tsx';
import { useResults } from './use-results.ts';
import type { Order } from './use-results.ts';
import styles from './search.module.css';

const ORDERS = [
  { value: 'relevance', label: 'Best' },
  { value: 'recency', label: 'Newest' },
] as const;

export function SearchScreen({
  query = '',
  order = 'relevance',
}: {
  query?: string | undefined;
  order?: Order | undefined;
}) {
  const results = useResults(query, order);
  const field = useRef<HTMLInputElement>(null);
  const setQuery = (typed: string) => navigate({ name: 'search', query: typed, order }, { replace: true });
  const setOrder = (chosen: Order) => navigate({ name: 'search', query, order: chosen }, { replace: true });
  // Also after a chip has changed the query, so that typing can go on.
  useEffect(() => field.current?.focus(), [query]);

  return (
    <Page
      fill
      title="Search"
      actions={<RadioGroup segmented label="Order" options={ORDERS} value={order} onChange={setOrder} />}
    >
      <div className={styles.controls} role="search">
        <SearchField ref={field} query={query} onChange={setQuery} results={results} />
        <FilterChips query={query} filters={results.query.data?.filters ?? {}} onChange={setQuery} />
        <Summary query={query} found={results.query.data} onChange={setQuery} />
      </div>
      {query.trim() === '' ? (
        <SearchTips />
      ) : (
        <Loaded query={results.query}>
          {({ hits, filters }) =>
            hits.length > 0 ? (
              <ResultList results={results} />
            ) : (
              <EmptyState icon={SearchX} title="Nothing matches">
                {Object.keys(filters).length > 0
                  ? 'Try other words, or remove a filter.'
                  : 'Try other words. Tool output and reasoning are not kept, so they cannot be found.'}
              </EmptyState>
            )
          }
        </Loaded>
      )}
    </Page>
  );
}

interface SummaryProps {
  query: string;
  found: SearchResults | undefined;
  onChange: (query: string) => void;
}

function Summary({ query, found, onChange }: SummaryProps) {
  const { total = 0, respelled = [], falseDates: [falseDate] = [] } = found ?? {};
  const editors = total > 0 && editorsQuery(query);
  return (
    <div className={styles.summary}>
      <span role="status" className="truncate">
        {falseDate && `“${falseDate}” names no date, so it is searched as text. `}
        {total > 0 && count(total, 'result')}
        {total > 0 && respelled.length > 0 && `, with near spellings of “${respelled.join('” and “')}”`}
      </span>
      {found?.isPoor && !editors && <MeaningOffer />}
      {editors && (
        <Button size="small" variant="quiet" icon={Pencil} onPress={() => onChange(editors)}>
          Only chats that edited it
        </Button>
      )}
    </div>
  );
}
