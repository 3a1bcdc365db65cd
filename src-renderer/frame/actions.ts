import { useLayoutEffect, useRef } from 'react';
import type { RefObject } from 'react';
import { isApple } from '../ui/keys.tsx';
import { useOverlays } from '../ui/overlays.ts';
import type { Action } from '../ui/overlays.ts';

/** Where two parts of the window offer the same key, the earlier here wins. */
const SCOPES = ['selection', 'chat', 'list', 'window'] as const;

const offers = new Map<RefObject<() => Action[]>, (typeof SCOPES)[number]>();

/** Offers actions to their keys and, if they have an icon, to the palette, while the caller is on screen. */
export function useActions(scope: (typeof SCOPES)[number], actions: () => Action[]): void {
  const latest = useRef(actions);
  // Before the paint, or a quick key would act on the selection that was on screen before.
  useLayoutEffect(() => {
    latest.current = actions;
  });
  useLayoutEffect(() => {
    offers.set(latest, scope);
    return () => void offers.delete(latest);
  }, [scope]);
}

export function offeredActions(): Action[] {
  return [...offers]
    .sort(([, a], [, b]) => SCOPES.indexOf(a) - SCOPES.indexOf(b))
    .flatMap(([actions]) => actions.current());
}

export function runShortcut(keys: string): boolean {
  const action = offeredActions().find((offered) => offered.keys === keys);
  action?.run();
  return action !== undefined;
}

type KeyPress = Pick<KeyboardEvent, 'key' | 'metaKey' | 'ctrlKey' | 'altKey' | 'shiftKey'>;

/** A key press as `SHORTCUTS` writes it. */
export function keysOf({ key, metaKey, ctrlKey, altKey, shiftKey }: KeyPress): string {
  // Shift is part of how a sign such as `?` is typed, and that differs between layouts.
  const isSign = /^[^\p{L}\s]$/u.test(key);
  return [
    (isApple ? metaKey : ctrlKey) && 'Mod',
    (isApple ? ctrlKey : metaKey) && 'Meta',
    altKey && 'Alt',
    shiftKey && !isSign && 'Shift',
    key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : key,
  ]
    .filter(Boolean)
    .join('+');
}

export function handleShortcut(event: KeyboardEvent): void {
  // The store knows of a dialog whose code is still loading, and the page of one that a screen draws itself.
  const isCovered = useOverlays.getState().dialog ?? document.querySelector('[role$=dialog]');
  if (event.defaultPrevented || event.isComposing || isCovered) return;
  const keys = keysOf(event);
  const isTyping = (event.target as Element).matches('textarea, input:not([type=checkbox], [type=radio])');
  if (isTyping && (!keys.startsWith('Mod+') || keys === 'Mod+Backspace')) return;
  if (runShortcut(keys)) event.preventDefault();
}
