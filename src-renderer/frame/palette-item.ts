import type { ReactNode } from 'react';

/** A row of the palette, which closes when one is run. */
export interface PaletteItem<Label extends ReactNode = ReactNode> {
  id: string;
  icon: ReactNode;
  label: Label;
  /** At the end of the first line. */
  aside?: ReactNode;
  /** Below it, such as a passage with `<mark>`s. */
  detail?: ReactNode;
  run: () => unknown;
}
