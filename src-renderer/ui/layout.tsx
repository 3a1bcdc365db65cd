import { createContext, useId } from 'react';
import type { ReactNode } from 'react';
import styles from './layout.module.css';

interface PageProps {
  title: ReactNode;
  /** Buttons, at the end of the title bar. */
  actions?: ReactNode;
  /** Leaves width and scrolling to the children, which get a flex column. Otherwise they get a centred one that scrolls. */
  fill?: boolean;
  children: ReactNode;
}

/** The frame of a screen. It narrows to about 400 px when a chat opens beside it, so use container queries. */
export function Page({ title, actions, fill, children }: PageProps) {
  return (
    <div className={styles.page}>
      <div className={styles.bar}>
        <h1 className="truncate">{title}</h1>
        {actions}
      </div>
      {fill ? (
        children
      ) : (
        <div className={styles.scroller}>
          <div className={styles.column}>{children}</div>
        </div>
      )}
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A heading over a card. Each child is padded and ruled off from the next. */
export function Section({ title, description, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section className={styles.section} aria-labelledby={id}>
      <div className={styles.heading}>
        <div>
          <h2 id={id}>{title}</h2>
          {description && <p className={styles.description}>{description}</p>}
        </div>
        {actions}
      </div>
      {children && <div className={styles.card}>{children}</div>}
    </section>
  );
}

interface RowProps {
  label: ReactNode;
  description?: ReactNode;
  /** The controls, set at the end. */
  children?: ReactNode;
}

/** The id by which a switch in a row becomes what a click on the row's label presses. */
export const LabelledId = createContext<string | undefined>(undefined);

export function Row({ label, description, children }: RowProps) {
  const id = useId();
  return (
    <div className={styles.row}>
      <div className={styles.rowText}>
        <label className={styles.rowLabel} htmlFor={id}>
          {label}
        </label>
        {description && <div className={styles.description}>{description}</div>}
      </div>
      {children && (
        <div className={styles.controls}>
          <LabelledId value={id}>{children}</LabelledId>
        </div>
      )}
    </div>
  );
}
