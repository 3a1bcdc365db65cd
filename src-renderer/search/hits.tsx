import { BookOpen } from 'lucide-react';
import { Fragment } from 'react';
import type { Hit, Passage, Snippet } from '#shared/api/search.ts';
import { navigate, openChat } from '../frame/navigation.ts';
import { SourceIcon } from '../ui/marks.tsx';

export function openHit({ chatId }: Hit, passage: Passage, { replace = false } = {}): void {
  if (passage.role === 'note') return navigate({ name: 'memory', note: chatId });
  const highlight = [...new Set(passage.highlights.map((range) => passage.snippet.slice(...range)))];
  openChat({ chat: chatId, message: passage.messageId, highlight, passage: passage.snippet }, { replace });
}

export function HitIcon({ hit }: { hit: Hit }) {
  return hit.role === 'note' ? <BookOpen className="muted" /> : <SourceIcon source={hit.source} />;
}

/** `lead` is the most characters to keep before the first match, where there is room for only a part. */
export function Highlighted({ snippet, highlights, lead = Infinity }: Snippet & { lead?: number }) {
  const first = highlights[0]?.[0] ?? 0;
  const from = first > lead ? Math.min(first, snippet.indexOf(' ', first - lead) + 1 || first) : 0;
  return (
    <>
      {from > 0 && '…'}
      {highlights.map(([start, end], index) => (
        <Fragment key={start}>
          {snippet.slice(highlights[index - 1]?.[1] ?? from, start)}
          <mark>{snippet.slice(start, end)}</mark>
        </Fragment>
      ))}
      {snippet.slice(highlights.at(-1)?.[1] ?? 0)}
    </>
  );
}
