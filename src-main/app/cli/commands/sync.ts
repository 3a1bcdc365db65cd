import path from 'node:path';
import type { Command } from 'commander';
import type { Device, StoreAddress, SyncStatus } from '#shared/api/sync.ts';
import { localTime } from '#shared/days.ts';
import { localDay } from '#shared/days.ts';
import { AfterwordError } from '#shared/errors.ts';
import { erasureNotice, isBucket } from '#shared/sync-text.ts';
import { count } from '#shared/text.ts';
import { call } from '../core.ts';
import { confirm, percent, readSecret, report, tell, withProgress } from '../terminal.ts';

interface Options {
  json?: boolean;
  yes?: boolean;
  name?: string;
  clear?: boolean;
  force?: boolean;
}

const LOCATION = 'a folder, or s3://bucket/prefix with the AWS_* variables set';
const NAME = ['--name <name>', 'what to call this computer (default: its host name)'] as const;
const NO_ACCOUNT = 'No account. Run `afterword sync create LOCATION` or `afterword sync join LOCATION`.';

export function syncCommands(program: Command): void {
  const sync = program.command('sync').description('keep chats in step with your other computers');

  sync
    .command('now', { isDefault: true })
    .description('sync now (the default)')
    .option('--json', 'print JSON')
    .action(async (options: Options) => {
      const status = await syncNow();
      await report(options, status, describeStatus);
      failIfRejected(status);
    });

  sync
    .command('create')
    .description('create an account, and print the account recovery key')
    .argument('<location>', LOCATION)
    .option(...NAME)
    .option('--json', 'print JSON')
    .action(async (location: string, options: Options) => {
      await showKey(options, await call('sync.create', { ...placeOf(location), deviceName: options.name }));
      await syncNow();
    });

  sync
    .command('join')
    .description('sign in to an account with the account recovery key')
    .argument('<location>', LOCATION)
    .option(...NAME)
    .option('--json', 'print JSON')
    .action(async (location: string, options: Options) => {
      const place = placeOf(location);
      const before = await call('chats.totals');
      await call('sync.join', {
        ...place,
        recoveryKey: await readSecret('Account recovery key'),
        deviceName: options.name,
      });
      const status = await syncNow();
      const { chats } = await call('chats.totals');
      tell(`Signed in. ${count(Math.max(0, chats - before.chats), 'new chat')} arrived.`);
      await report(options, status, describeStatus);
      failIfRejected(status);
    });

  sync
    .command('status')
    .description('say how sync stands')
    .option('--json', 'print JSON')
    .action(async (options: Options) =>
      report(options, await call('sync.status'), (status) => (status ? describeStatus(status) : NO_ACCOUNT)),
    );

  sync
    .command('key')
    .description('print the account recovery key')
    .option('--json', 'print JSON')
    .action(async (options: Options) => showKey(options, await call('sync.recoveryKey')));

  sync
    .command('reconnect')
    .description('use new credentials, or the place that the store has moved to')
    .argument('<location>', LOCATION)
    .action(async (location: string) => {
      await call('sync.reconnect', placeOf(location));
      await syncNow();
    });

  sync
    .command('sign-out')
    .description('stop syncing this computer; other devices keep everything')
    .option('--clear', "also remove this computer's chats and notes, from its scheduled backups too")
    .option('--force', 'go ahead even if a last sync fails')
    .option('--yes', 'do not ask')
    .action(async (options: Options) => {
      await confirm(
        options,
        options.clear
          ? 'Sign out, and clear all chats from this computer and its scheduled backups?'
          : 'Sign out?',
      );
      await call('sync.signOut', { clear: options.clear, force: options.force });
    });

  deviceCommands(sync.command('devices').description("list, name and remove the account's computers"));
}

function deviceCommands(devices: Command): void {
  devices
    .command('list', { isDefault: true })
    .description('list them (the default)')
    .option('--json', 'print JSON')
    .action(async (options: Options) => {
      const members = (await call('sync.devices')).filter(({ isMember }) => isMember);
      await report(options, members, () => members.map(deviceLine).join('\n') || NO_ACCOUNT);
    });

  devices
    .command('rename')
    .description('name a computer, given by its id or its name')
    .arguments('<device> <name>')
    .action((device: string, name: string) => call('sync.renameDevice', { device, name }));

  devices
    .command('remove')
    .description('remove a computer, change the keys, and print the new account recovery key')
    .argument('<device>', 'its id or its name')
    .option('--yes', 'do not ask')
    .option('--json', 'print JSON')
    .action(async (device: string, options: Options) => {
      await confirm(options, `Remove ${device}? The present account recovery key will stop working.`);
      await showKey(options, await call('sync.removeDevice', { device }));
      await syncNow();
    });
}

/** Read here and not in the host, which may have been started long ago with other variables. */
function placeOf(location: string): StoreAddress {
  if (!isBucket(location)) {
    return {
      location:
        location.trim() === '' || /^(~|\w\w+:\/\/)/.test(location) ? location : path.resolve(location),
    };
  }
  const { env } = process;
  if (!env.AWS_ACCESS_KEY_ID || !env.AWS_SECRET_ACCESS_KEY) {
    throw new AfterwordError(
      'invalid-input',
      'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and AWS_ENDPOINT_URL or AWS_REGION.',
    );
  }
  const s3 = {
    accessKeyId: env.AWS_ACCESS_KEY_ID,
    secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
    sessionToken: env.AWS_SESSION_TOKEN,
    endpoint: env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL,
    region: env.AWS_REGION || env.AWS_DEFAULT_REGION,
  };
  return { location, s3 };
}

function syncNow(): Promise<SyncStatus> {
  return withProgress(call('sync.run'), async () => {
    const progress = (await call('sync.status').catch(() => null))?.progress;
    return progress ? `${progress.doing} ${percent(progress.fraction)}` : '';
  });
}

function failIfRejected({ rejected }: SyncStatus): void {
  if (rejected.length === 0) return;
  throw new AfterwordError('damaged', `${count(rejected.length, 'object')} in the store could not be read.`);
}

async function showKey(options: Options, result: { recoveryKey: string }): Promise<void> {
  await report(options, result, ({ recoveryKey }) => recoveryKey);
  tell('Keep this account recovery key safe. It signs in other computers, and nothing else opens the store.');
}

function describeStatus(status: SyncStatus): string {
  const { location, syncedAt, paused, hasUnsent, devices, rejected, warnings } = status;
  return [
    `Account: ${location} (${count(devices.length, 'device')})`,
    syncedAt ? `Last synced: ${localTime(syncedAt)}` : 'Not synced yet.',
    paused && `Paused: ${paused.message}`,
    hasUnsent && 'There are changes to send.',
    erasureNotice(devices),
    ...rejected.map(({ name, reason }) => `Rejected ${name}: ${reason}`),
    ...warnings,
  ]
    .filter(Boolean)
    .join('\n');
}

function deviceLine({ id, name, isThis, seenAt, hasConfirmed }: Device): string {
  const note = isThis ? 'this computer' : `last seen ${localDay(seenAt)}`;
  return `${id}  ${name}  (${note}${hasConfirmed ? '' : '; has yet to confirm erasures'})`;
}
