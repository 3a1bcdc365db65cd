import type { ReactNode } from 'react';
import styles from './nav-item.module.css';

interface NavItemProps {
  icon: ReactNode;
  label: string;
  count?: number | undefined;
  isCurrent: boolean;
  onPress: () => void;
}

export function NavItem({ icon, label, count, isCurrent, onPress }: NavItemProps) {
  return (
    <button className={styles.item} aria-current={isCurrent ? 'page' : undefined} onClick={onPress}>
      {icon}
      <span className="truncate">{label}</span>
      {count ? <small>{count.toLocaleString()}</small> : null}
    </button>
  );
}
