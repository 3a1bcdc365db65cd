import type { PaletteItem } from '../frame/palette-item.ts';

/** What the palette lists for the typed text, after its commands. */
export function usePaletteResults(_query: string): { items: PaletteItem[]; isSettled: boolean } {
  return { items: [], isSettled: true };
}
