import { useOperation } from '../client/operations.ts';
import { openSettings } from '../frame/navigation.ts';
import { StatusLine } from '../ui/status-line.tsx';
import { describeActivity, ImportProgress } from './import-progress.tsx';

/** For the sidebar. It says nothing while import is idle. */
export function ImportStatus() {
  const { data: status } = useOperation('import.status');
  const activity = status && describeActivity(status);
  if (!activity) return null;
  return (
    <StatusLine onPress={() => openSettings('agents')}>
      {activity}
      <ImportProgress status={status} />
    </StatusLine>
  );
}
