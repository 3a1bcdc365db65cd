import type { ReactNode } from 'react';
import styles from './status-line.module.css';

interface StatusLineProps {
  isTrouble?: boolean;
  onPress?: () => void;
  children: ReactNode;
}

/** News of background work, at the foot of the sidebar. */
export function StatusLine({ isTrouble, onPress, children }: StatusLineProps) {
  if (!onPress) {
    return (
      <div role="status" className={styles.line} data-trouble={isTrouble}>
        {children}
      </div>
    );
  }
  return (
    <button type="button" className={styles.line} data-trouble={isTrouble} onClick={onPress}>
      {children}
    </button>
  );
}
