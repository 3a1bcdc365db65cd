import { useOperation } from '../client/operations.ts';
import { openSettings } from '../frame/navigation.ts';
import { describeActivity, ImportProgress } from './import-progress.tsx';
import styles from './agents.module.css';

/** For the sidebar. It says nothing while import is idle. */
export function ImportStatus() {
  const { data: status } = useOperation('import.status');
  const activity = status && describeActivity(status);
  if (!activity) return null;
  return (
    <button type="button" className={styles.statusLine} onClick={() => openSettings('agents')}>
      {activity}
      <ImportProgress status={status} />
    </button>
  );
}
