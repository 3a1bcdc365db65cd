/** Whether an open chat covers the list. The width is that of frame.module.css. */
export function hasOnePane(): boolean {
  return matchMedia('(width < 760px)').matches;
}

/** Waits a frame, as the pane may be about to show. */
export function focusPane(pane: 'chat-list' | 'transcript'): void {
  requestAnimationFrame(() => document.getElementById(pane)?.focus());
}
