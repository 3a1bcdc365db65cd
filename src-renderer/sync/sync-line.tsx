import type { SyncStatus } from '#shared/api/sync.ts';
import { erasureNotice } from '#shared/sync-text.ts';
import { useOperation } from '../client/operations.ts';
import { openSettings } from '../frame/navigation.ts';
import { Progress } from '../ui/progress.tsx';
import { StatusLine } from '../ui/status-line.tsx';

/** For the sidebar. It says nothing while all is well, nor for the moment that a new turn takes. */
export function SyncLine() {
  const { data: status } = useOperation('sync.status');
  if (!status) return null;
  const trouble = troubleIn(status);
  const progress = status.progress?.fraction ? status.progress : null;
  const text = progress ? `Sync: ${progress.doing} chats…` : (trouble ?? erasureNotice(status.devices));
  if (!text) return null;
  return (
    <StatusLine isTrouble={text === trouble} onPress={() => openSettings('account')}>
      {text}
      {progress && <Progress label="Sync" value={progress.fraction} />}
    </StatusLine>
  );
}

function troubleIn({ paused, rejected, warnings }: SyncStatus): string | undefined {
  if (paused) return 'Sync is paused';
  return rejected.length + warnings.length > 0 ? 'Sync needs attention' : undefined;
}
