import styles from './states.module.css';

/** Without a `value`, it shows only that work is going on. */
export function Progress({ label, value, max = 1 }: { label: string; value?: number; max?: number }) {
  return <progress className={styles.progress} aria-label={label} value={value} max={max} />;
}
