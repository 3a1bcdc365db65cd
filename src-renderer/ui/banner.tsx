import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './marks.tsx';
import styles from './banner.module.css';

const ICONS = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface BannerProps {
  tone?: Tone;
  /** Buttons, set at the end. */
  actions?: ReactNode;
  /** Runs from edge to edge, as at the top of the window. */
  flush?: boolean;
  children: ReactNode;
}

export function Banner({ tone = 'neutral', actions, flush, children }: BannerProps) {
  const Icon = ICONS[tone];
  return (
    <div
      className={styles.banner}
      data-tone={tone}
      data-flush={flush}
      role={tone === 'danger' ? 'alert' : 'status'}
    >
      <Icon />
      <div className={styles.text}>{children}</div>
      {actions}
    </div>
  );
}
