import { PackageOpen } from 'lucide-react';
import { Progress } from '../ui/progress.tsx';
import { EmptyState } from '../ui/states.tsx';
import styles from './frame.module.css';

export function UpgradeScreen({ fraction }: { fraction: number }) {
  return (
    <main className={styles.upgrade}>
      <EmptyState
        icon={PackageOpen}
        title="Upgrading your workspace"
        action={<Progress label="Upgrade" value={fraction} />}
      >
        This happens once. Your chats stay as they are until it has finished, so it is safe to interrupt.
      </EmptyState>
    </main>
  );
}
