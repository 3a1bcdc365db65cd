import { Search } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { KeyboardEvent, RefObject } from 'react';
import { keysOf, useActions } from '../frame/actions.ts';
import { closeChat, usePlace } from '../frame/navigation.ts';
import { SHORTCUTS } from '../frame/shortcuts.ts';
import { openHit } from './hits.tsx';
import { LIST_ID, rowElementId } from './result-list.tsx';
import type { Results } from './use-results.ts';
import styles from './search.module.css';

const PAGE_OF_ROWS = 6;

interface SearchFieldProps {
  ref: RefObject<HTMLInputElement | null>;
  query: string;
  onChange: (query: string) => void;
  results: Results;
}

/** The field keeps the keyboard, and its keys move through the results. */
export function SearchField({ ref, query, onChange, results }: SearchFieldProps) {
  const { rows, cursor, moveTo, toggle, isSettled } = results;
  const reading = usePlace((place) => place.reading);
  const row = rows[cursor];

  function step(by: number) {
    const next = rows[Math.max(0, Math.min(cursor + by, rows.length - 1))];
    if (!next) return;
    moveTo(next);
    if (reading && next.passage.role !== 'note') openHit(next.hit, next.passage, { replace: true });
  }

  function open() {
    if (!row) return;
    const isOpen = reading?.chat === row.hit.chatId && reading.message === row.passage.messageId;
    if (isOpen) document.getElementById('transcript')?.focus();
    else openHit(row.hit, row.passage);
  }

  // Enter may come before the answer to the last key, and must not open a result of the one before.
  const enteredFor = useRef<string>(undefined);
  useEffect(() => {
    if (!isSettled) return;
    if (enteredFor.current === query) open();
    enteredFor.current = undefined;
  });

  useActions('list', () => [
    { ...SHORTCUTS.search, run: () => ref.current?.select() },
    { ...SHORTCUTS.nextChat, run: () => step(1) },
    { ...SHORTCUTS.previousChat, run: () => step(-1) },
  ]);

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    const isAtEnd = event.currentTarget.selectionStart === query.length;
    const handlers: Record<string, false | undefined | (() => unknown)> = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(PAGE_OF_ROWS),
      PageUp: () => step(-PAGE_OF_ROWS),
      ArrowRight: isAtEnd && row && row.hit.matches > 1 && (() => toggle(row.hit)),
      Enter: isSettled ? open : () => (enteredFor.current = query),
      Escape: reading ? closeChat : () => onChange(''),
    };
    const handle = !event.nativeEvent.isComposing && handlers[keysOf(event)];
    if (!handle) return;
    event.preventDefault();
    handle();
  }

  return (
    <label className={styles.field}>
      <Search />
      <input
        ref={ref}
        autoFocus
        role="combobox"
        aria-label="Search chats and notes"
        aria-haspopup="tree"
        aria-expanded={row !== undefined}
        aria-controls={row && LIST_ID}
        aria-activedescendant={row && rowElementId(cursor)}
        placeholder="Search chats and notes"
        spellCheck={false}
        autoComplete="off"
        autoCapitalize="off"
        enterKeyHint="search"
        value={query}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}
