import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Call } from '#shared/api/index.ts';
import { HostConnection } from '../../host/connection.ts';
import { call } from '../core.ts';
import { confirm, readNewPassphrase, readSecret, report, tell } from '../terminal.ts';

const NO_PASSPHRASE =
  'The workspace is not locked, and has no passphrase. Set one with `afterword passphrase`.';

export function securityCommands(program: Command): void {
  program.command('passphrase').description('set or change the passphrase').action(setPassphrase);

  program
    .command('lock')
    .description('close the workspace until its passphrase is given')
    .action(async () => {
      await call('security.lock');
      tell('Locked.');
    });

  program
    .command('unlock')
    .description('open it with the passphrase or the workspace recovery key')
    .action(unlock);

  program
    .command('recovery-key')
    .description(
      'make a workspace recovery key, which opens it and its scheduled backups without the passphrase',
    )
    .option('--yes', 'replace the current one without asking')
    .option('--json', 'print JSON')
    .action(async (options: { yes?: boolean; json?: boolean }) => {
      if ((await call('security.protection')).hasRecoveryKey)
        await confirm(options, 'The current workspace recovery key will stop working. Replace it?');
      await report(options, await call('security.newRecoveryKey'), ({ recoveryKey }) => recoveryKey);
      tell(
        'Keep this workspace recovery key away from this computer, such as in a password manager. It is not shown again.',
      );
    });
}

async function setPassphrase(): Promise<void> {
  const passphrase = await readNewPassphrase('New passphrase');
  await onLastingHost((callHost) => callHost('security.setPassphrase', { passphrase }));
  tell(
    'The passphrase is set. If you forget it, only a workspace recovery key can help: see `afterword recovery-key`.',
  );
}

async function unlock(): Promise<void> {
  await onLastingHost(async (callHost) => {
    if (['unlocked', 'upgrading'].includes((await callHost('host.state')).state)) {
      const { hasPassphrase } = await callHost('security.protection');
      return tell(hasPassphrase ? 'The workspace is already unlocked.' : NO_PASSPHRASE);
    }
    const isOpen = () =>
      callHost('security.unlock').then(
        () => true,
        () => false,
      );
    if (!(await isOpen()))
      await callHost('security.unlock', { secret: await readSecret('Passphrase or workspace recovery key') });
    tell('Unlocked.');
  });
}

/** With no keyring the key is left only in the host's memory, so the host must outlive this command. */
async function onLastingHost(work: (callHost: Call) => Promise<void>): Promise<void> {
  const { call: callHost } = new HostConnection('cli', 'elsewhere');
  while ((await callHost('host.state')).role === 'command') await sleep(50);
  try {
    await work(callHost);
  } finally {
    const [{ state }, { key }] = await Promise.all([callHost('host.state'), callHost('security.protection')]);
    if (state === 'locked' || key !== 'passphrase') await callHost('host.handOver');
  }
}
