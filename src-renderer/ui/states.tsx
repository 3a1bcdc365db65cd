import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '#shared/errors.ts';
import { Button } from './button.tsx';
import styles from './states.module.css';

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps) {
  return (
    <div className={styles.empty}>
      {Icon && (
        <span className={styles.emblem}>
          <Icon />
        </span>
      )}
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

export function ErrorState({ error, retry }: { error: unknown; retry?: () => unknown }) {
  return (
    <EmptyState
      icon={CircleAlert}
      title="This could not be shown"
      action={retry && <Button onPress={() => retry()}>Try again</Button>}
    >
      <span role="alert">{messageOf(error)}</span>
    </EmptyState>
  );
}

/** Stays invisible for the moment in which most answers come. */
export function Loading() {
  return (
    <div className={styles.loading} role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

/** A query's loading and failed states, and then its children. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (query.isError) return <ErrorState error={query.error} retry={query.refetch} />;
  return query.isPending ? <Loading /> : children(query.data);
}
