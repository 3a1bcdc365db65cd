import { X } from 'lucide-react';
import { Button, IconButton } from './button.tsx';
import type { Action } from './overlays.ts';
import styles from './action-bar.module.css';

interface ActionBarProps {
  /** Such as "3 selected". */
  summary?: string;
  actions: Action[];
  iconsOnly?: boolean;
  onClear?: () => void;
}

/** What can be done with a selection. It floats at the foot of its positioned parent. */
export function ActionBar({ summary, actions, iconsOnly, onClear }: ActionBarProps) {
  return (
    <div className={styles.bar} role="group" aria-label="Selection">
      {summary && <strong role="status">{summary}</strong>}
      {actions.map(({ label, icon, run }) =>
        iconsOnly && icon ? (
          <IconButton key={label} icon={icon} label={label} onPress={() => run()} />
        ) : (
          <Button key={label} variant="quiet" icon={icon} onPress={() => run()}>
            {label}
          </Button>
        ),
      )}
      {onClear && <IconButton icon={X} label="Clear the selection" onPress={onClear} />}
    </div>
  );
}
