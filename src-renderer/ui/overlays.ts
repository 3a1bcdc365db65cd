import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';

/** Something that the user can do, from a menu or the palette. */
export interface Action {
  label: string;
  icon?: LucideIcon;
  run: () => unknown;
  danger?: boolean;
  /** For an action that is a choice. */
  checked?: boolean;
  /** Such as `Mod+K`. Shown only. */
  keys?: string;
}

export interface OpenMenu {
  label: string;
  /** A line is drawn between groups. */
  groups: Action[][];
  anchor: Element | { x: number; y: number };
}

interface Overlays {
  dialog?: { key: number; content: ReactNode } | undefined;
  menu?: OpenMenu | undefined;
}

/** Overlays live outside the screens, so they outlast the row that opened them and load on first use. */
export const useOverlays = create<Overlays>(() => ({}));

let dialogsOpened = 0;

/** Shows a dialog in place of any other. Its component may be a `lazyComponent`. */
export function openDialog(render: (close: () => void) => ReactNode): void {
  const key = ++dialogsOpened;
  const close = () =>
    useOverlays.setState(({ dialog }) => (dialog?.key === key ? { dialog: undefined } : {}));
  useOverlays.setState({ dialog: { key, content: render(close) } });
}

export function openMenu(menu: OpenMenu): void {
  useOverlays.setState({ menu });
}
