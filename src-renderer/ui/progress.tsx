import styles from './progress.module.css';

export function Progress({ label, value, max = 1 }: { label: string; value: number; max?: number }) {
  return <progress className={styles.progress} aria-label={label} value={value} max={max} />;
}
