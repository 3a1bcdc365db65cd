import type { VirtualItem } from '@tanstack/react-virtual';
import type { CSSProperties } from 'react';

/** The rows to fetch for those in view: some more at each end, and the same until scrolling has gone a `step`. */
export function rangeAround(range: { startIndex: number; endIndex: number } | null, step: number) {
  const offset = Math.max(0, Math.floor((range?.startIndex ?? 0) / step) - 1) * step;
  const end = (Math.floor((range?.endIndex ?? 0) / step) + 2) * step;
  return { offset, limit: end - offset };
}

export function placed({ start }: VirtualItem): CSSProperties {
  return { position: 'absolute', insetInline: 0, top: start };
}
