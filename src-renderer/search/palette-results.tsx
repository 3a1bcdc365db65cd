import { Pencil, Search } from 'lucide-react';
import type { Hit } from '#shared/api/search.ts';
import { placeName } from '#shared/paths.ts';
import { count } from '#shared/text.ts';
import { navigate } from '../frame/navigation.ts';
import type { PickerItem } from '../ui/picker.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { editorsQuery } from './filter-terms.ts';
import { Highlighted, HitIcon, openHit } from './hits.tsx';
import { useFound } from './use-found.ts';

const SHOWN = 6;

/** What the palette lists for the typed text, after its commands. */
export function usePaletteResults(query: string): { items: PickerItem[]; isSettled: boolean } {
  const { found, isSettled } = useFound({ query, limit: SHOWN });
  const { hits = [], total = 0 } = found.data ?? {};
  const items = hits.map(itemOf);
  const editors = editorsQuery(query);
  if (total > 0 && editors) {
    const run = () => navigate({ name: 'search', query: editors });
    items.push({ id: 'editors', icon: <Pencil />, label: `Chats that edited ${query}`, run });
  }
  if (total > 0) {
    const run = () => navigate({ name: 'search', query });
    items.push({ id: 'all', icon: <Search />, label: 'Show in Search', aside: count(total, 'result'), run });
  }
  return { items, isSettled };
}

function itemOf(hit: Hit): PickerItem {
  const place = placeName(hit);
  return {
    id: hit.chatId,
    icon: <HitIcon hit={hit} />,
    label: <Highlighted snippet={hit.title} highlights={hit.titleHighlights} />,
    aside: (
      <>
        {hit.byMeaning && 'By meaning · '}
        {place && `${place} · `}
        <RelativeTime at={hit.at} />
      </>
    ),
    detail: <Highlighted snippet={hit.snippet} highlights={hit.highlights} lead={80} />,
    run: () => openHit(hit, hit),
  };
}
