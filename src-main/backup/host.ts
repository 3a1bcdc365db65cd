import path from 'node:path';
import type { backupOperations } from '#shared/api/backup.ts';
import type { Output } from '#shared/api/index.ts';
import { typed } from '#shared/api/rpc.ts';
import { needsRestore } from '#shared/storage-fault.ts';
import type { HostContext } from '../host/context.ts';
import type { Feature } from '../host/feature.ts';
import { KeySlots } from '../security/key-slots.ts';
import { backupsIn, defaultBackupFolder } from './backup-folder.ts';
import { setAside } from './set-aside.ts';

export function backupHost({
  paths,
  workspace,
  invokeAs,
}: HostContext): Feature<typeof backupOperations, 'host'> {
  const call = typed(invokeAs('host'));

  /** Nothing is moved until the whole backup has proved sound. */
  async function startAfresh(file: string, secret?: string): Promise<Output<'restore.run'>> {
    const { verifyBackup } = await import('./backup-file.ts');
    const workspaceKey = workspace.key;
    await verifyBackup(file, { secret, workspaceKey }, workspace.untilLocked);
    await workspace.suspend();
    const folder = setAside(paths, { withKeys: !workspaceKey });
    await workspace.open(workspaceKey ?? (await new KeySlots(paths.keys).createKey()));
    const salvageFrom = workspaceKey && folder ? path.join(folder, path.basename(paths.database)) : undefined;
    return { ...(await call('restore.merge', { file, secret, salvageFrom })), setAside: folder };
  }

  return {
    handlers: {
      'workspace.retry': () => workspace.retry(),
      'restore.choices': () => backupsIn(defaultBackupFolder(paths)),
      async 'restore.needs'({ file }) {
        const { opensWith, secretFor } = await import('./backup-file.ts');
        return workspace.key && (await opensWith(file, workspace.key)) ? 'nothing' : secretFor(file);
      },
      async 'restore.run'({ file, secret, setAsideIfLocked }) {
        // Damage that no query has met yet shows in the state after this.
        await call('workspace.check').catch(() => {});
        const isLost = () =>
          workspace.fault ? needsRestore(workspace.fault) : !workspace.key && setAsideIfLocked;
        const afresh = await workspace.inTurn(async () => (isLost() ? startAfresh(file, secret) : undefined));
        return afresh ?? { ...(await call('restore.merge', { file, secret })), setAside: null };
      },
    },
  };
}
