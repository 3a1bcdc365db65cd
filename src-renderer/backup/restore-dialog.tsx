import { useState } from 'react';
import { describeAdded } from '#shared/added.ts';
import type { Restored } from '#shared/api/backup.ts';
import { baseName } from '#shared/paths.ts';
import { needsRestore } from '#shared/storage-fault.ts';
import { choosePath } from '../client/files.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { RadioGroup } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/text-field.tsx';
import { formatDateTime } from '../ui/time.tsx';
import { fileSize } from './wording.ts';
import styles from '../locking/security.module.css';

const EFFECTS = {
  merges: 'The backup is checked, then merged in. Newer chats stay, and nothing that you deleted comes back.',
  mends:
    'The backup is checked first. Then this workspace is set aside, not deleted, and all that can still be read from it is kept.',
  replaces:
    'The backup is checked first. Then this workspace is set aside, not deleted. What changed since the backup, deletions included, stays behind in it.',
};

export function RestoreDialog({ onClose }: { onClose: () => void }) {
  const host = useOperation('host.state').data;
  const onDisk = useOperation('restore.choices').data ?? [];
  const scheduled = useOperation('backup.status').data?.backups ?? onDisk;
  const [browsed, setBrowsed] = useState<string>();
  const [chosen, setChosen] = useState<string>();
  const [secret, setSecret] = useState('');
  const file = chosen ?? scheduled[0]?.file ?? '';
  const needs = useOperation('restore.needs', { file }, { enabled: Boolean(file), live: false });
  const restore = useCommand('restore.run', { showsError: true });
  const repair = useCommand('restore.repair', { showsError: true });

  const isLocked = host?.state === 'locked';
  const fault = host?.state === 'read-only' && needsRestore(host) ? host.kind : undefined;
  const effect = isLocked || fault === 'keyless' ? 'replaces' : fault ? 'mends' : 'merges';
  const asksSecret = needs.data !== undefined && needs.data !== 'nothing';
  const error = needs.error ?? restore.error ?? repair.error;
  const options = [
    ...scheduled.map(({ file, at, bytes }) => ({
      value: file,
      label: `${formatDateTime(at)} · ${fileSize(bytes)}`,
    })),
    ...(browsed && !scheduled.some(({ file }) => file === browsed)
      ? [{ value: browsed, label: baseName(browsed) }]
      : []),
  ];

  function choose(path: string) {
    setChosen(path);
    restore.reset();
  }
  async function browse() {
    const path = await choosePath({ kind: 'open', title: 'Choose a backup' });
    if (!path) return;
    setBrowsed(path);
    choose(path);
  }

  const restored = restore.data ?? repair.data;
  if (restored) return <Outcome restored={restored} isRepair={repair.isSuccess} onClose={onClose} />;
  return (
    <Dialog
      title="Restore a backup"
      error={error}
      onClose={onClose}
      isDismissable={!restore.isPending && !repair.isPending}
      action={{
        label: 'Restore',
        run: () => restore.mutate({ file, secret, setAsideIfLocked: isLocked }),
        isDisabled: !needs.data || (asksSecret && !secret),
        isPending: restore.isPending,
      }}
    >
      <p>{EFFECTS[effect]}</p>
      {options.length > 0 && (
        <RadioGroup hideLabel label="Backup" options={options} value={file} onChange={choose} />
      )}
      <div className={styles.buttons}>
        <Button onPress={() => void browse()}>
          {options.length > 0 ? 'Choose another file…' : 'Choose a file…'}
        </Button>
        {effect === 'mends' && options.length === 0 && (
          <Button isPending={repair.isPending} onPress={() => repair.mutate({})}>
            Repair without a backup
          </Button>
        )}
      </div>
      {asksSecret && (
        <TextField
          autoFocus
          type="password"
          label={
            needs.data === 'passphrase' ? "The backup's passphrase" : "The backup's workspace recovery key"
          }
          value={secret}
          onChange={setSecret}
        />
      )}
    </Dialog>
  );
}

function Outcome({
  restored,
  isRepair,
  onClose,
}: {
  restored: Restored;
  isRepair: boolean;
  onClose: () => void;
}) {
  return (
    <Dialog title={isRepair ? 'Repaired' : 'Restored'} closeLabel="Done" onClose={onClose}>
      <p>
        {describeAdded(restored)}
        {isRepair && ' Whatever could not be read is missing.'}
      </p>
      {restored.setAside && (
        <p>
          Switch your agents on again in Settings → Agents, and sign in again to sync. You can delete the old
          workspace in Settings → Backup.
        </p>
      )}
    </Dialog>
  );
}
