import styles from './phone.module.css';

/** In two rows of sixteen, which is easier to compare with what a browser shows. */
export function Fingerprint({ value }: { value: string }) {
  const pairs = value.split(':');
  return (
    <span
      className={styles.fingerprint}
    >{`${pairs.slice(0, 16).join(' ')}\n${pairs.slice(16).join(' ')}`}</span>
  );
}
