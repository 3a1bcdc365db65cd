import type { ReactNode } from 'react';

/** A row of a `Picker`, which closes when one is run. */
export interface PickerItem<Label extends ReactNode = ReactNode> {
  id: string;
  icon: ReactNode;
  label: Label;
  /** At the end of the first line. */
  aside?: ReactNode;
  /** Below it, such as a passage with `<mark>`s. */
  detail?: ReactNode;
  run: () => unknown;
}
